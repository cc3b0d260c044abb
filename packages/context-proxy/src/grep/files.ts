// Searches spills. A plain one is searched where it lies, and a coloured one through a copy without its codes, line for line.
import { stat } from 'node:fs/promises'
import { text as textOf } from 'node:stream/consumers'
import { escapeRegex } from '@dsh-context/shared/text'
import { chunksOf, readHead } from '../spills/file.ts'
import { countBreaks, hasTelltale, stripEscapes, TELLTALES } from '../text.ts'
import { type GrepHit, type GrepRequest, inOrder } from './hits.ts'
import { regexFlags } from './pattern.ts'
import { type PrintedLine, type Ripgrep, searchLines } from './ripgrep.ts'
import type { GrepSource } from './sources.ts'

/** Keeps a command line within what Windows allows. */
const MAX_FILES_PER_RUN = 64
const HEAD_BYTES = 64 * 1024
/** A smaller file is stripped whole in the time that another ripgrep takes to start. */
const MIN_SIFTED_BYTES = 2 ** 20
const MAX_CANDIDATE_BYTES = 256 * 1024
const NUMBERED_LINE = /(\d+)[:-]([^\n]*\n)/g

type FileRequest = GrepRequest & { ripgrep: Ripgrep }
/** The files that are searched through a copy, each with its bytes if they have all been read. */
type CopiedFiles = Map<string, Buffer | undefined>

/** The hits in each spill, in order. Colour codes never split a phrase. */
export async function* searchFiles(sources: GrepSource[], request: FileRequest): AsyncGenerator<GrepHit> {
  for (let start = 0; start < sources.length; start += MAX_FILES_PER_RUN) {
    const byFile = new Map(sources.slice(start, start + MAX_FILES_PER_RUN).map((source) => [source.spill!.file, source]))
    const copied: CopiedFiles = request.pattern.raw ? new Map() : await filesToCopy(request.ripgrep, [...byFile.keys()])
    const plain = [...byFile.keys()].filter((file) => !copied.has(file))
    yield* inOrder(hitsOf(searchPlain(plain, request), byFile, request.context), hitsOf(searchCopies(copied, request), byFile, request.context))
  }
}

/** The files that have colour codes, which most show in their first bytes. Small plain files are copied too, to save starting a second ripgrep. */
async function filesToCopy(ripgrep: Ripgrep, files: string[]): Promise<CopiedFiles> {
  const heads = await Promise.all(files.map(async (file) => ({ file, head: await readHead(file, HEAD_BYTES) })))
  const undecided = heads.filter(({ head }) => head.length === HEAD_BYTES && !hasTelltale(head)).map(({ file }) => file)
  const flags = ['--files-with-matches', '--null', ...regexFlags(TELLTALES.map(escapeRegex).join('|'))]
  const listed = undecided.length > 0 ? (await textOf(ripgrep([...flags, '--', ...undecided]))).split('\0') : []
  const coloured = heads.filter(({ file, head }) => hasTelltale(head) || listed.includes(file))
  const copied = coloured.length > 0 ? heads.filter((each) => coloured.includes(each) || each.head.length < HEAD_BYTES) : []
  return new Map(copied.map(({ file, head }) => [file, head.length < HEAD_BYTES ? head : undefined]))
}

async function* searchPlain(files: string[], { ripgrep, pattern, context }: FileRequest): AsyncGenerator<PrintedLine[]> {
  if (files.length > 0) yield* searchLines(ripgrep, [`--context=${context}`, ...pattern.flags, '--', ...files])
}

/** The copies go to one ripgrep, as one stream. */
async function* searchCopies(files: CopiedFiles, request: FileRequest): AsyncGenerator<PrintedLine[]> {
  if (files.size === 0) return
  const fed: { file: string; linesBefore: number }[] = []
  async function* feed(): AsyncGenerator<Buffer> {
    let lines = 0
    for (const [file, whole] of files) {
      fed.push({ file, linesBefore: lines })
      let isOpen = false
      for await (const chunk of whole ? [whole] : ((await sift(file, request)) ?? chunksOf(file))) {
        // Latin-1 maps each byte to one character and back, so all other bytes pass as they are.
        const copy = stripEscapes(chunk.toString('latin1'))
        lines += countBreaks(copy)
        if (copy) isOpen = !copy.endsWith('\n')
        yield Buffer.from(copy, 'latin1')
        await request.yieldIfBusy()
      }
      if (isOpen) yield Buffer.from('\n')
      lines += Number(isOpen)
    }
  }
  for await (const printed of searchLines(request.ripgrep, [`--context=${request.context}`, ...request.pattern.flags, '--', '-'], feed())) {
    yield printed.map((each) => {
      const { file, linesBefore } = fed.findLast((copy) => copy.linesBefore < each.line)!
      return { ...each, file, line: each.line - linesBefore }
    })
  }
}

/** Only the lines that could match and their context, with every other line left empty. Undefined where that would save no time. */
async function sift(file: string, { ripgrep, pattern: { sieve }, context }: FileRequest): Promise<Buffer[] | undefined> {
  if (!sieve || (await stat(file)).size < MIN_SIFTED_BYTES) return undefined
  let candidates = ''
  for await (const chunk of ripgrep(['--line-number', '--no-filename', '--no-context-separator', `--context=${context}`, ...sieve, '--', file])) {
    candidates += chunk.toString('latin1')
    if (candidates.length > MAX_CANDIDATE_BYTES) return undefined
  }
  let previous = 0
  return [...candidates.matchAll(NUMBERED_LINE)].map(([, number, line]) => {
    const skipped = Number(number) - previous - 1
    previous = Number(number)
    return Buffer.from('\n'.repeat(skipped) + line, 'latin1')
  })
}

/** Holds a hit back until the lines after it have arrived. */
async function* hitsOf(batches: AsyncIterable<PrintedLine[]>, sources: Map<string, GrepSource>, context: number): AsyncGenerator<GrepHit> {
  const waiting: GrepHit[] = []
  let recent: string[] = []
  let previous: PrintedLine | undefined
  for await (const batch of batches) {
    for (const printed of batch) {
      const { file, line, text, at } = printed
      if (file !== previous?.file || line !== previous.line + 1) {
        for (const hit of waiting.splice(0)) yield hit
        recent = []
      }
      previous = printed
      for (const hit of waiting) hit.after.push(text)
      if (at !== undefined) waiting.push({ source: sources.get(file)!, line, text, at, before: recent, after: [] })
      if (waiting[0]?.after.length === context) yield waiting.shift()!
      if (context > 0) recent = [...recent, text].slice(-context)
    }
  }
  yield* waiting
}
