import type { LineHit } from './hit.ts'
import type { Pattern } from './pattern.ts'
import type { Input, Ripgrep } from './ripgrep.ts'
import { parseRows, type Row, ROW_FLAGS } from './rows.ts'
import { findColoured, siftedCopy, wholeCopy } from './uncoloured.ts'

/** Keeps a command line within what Windows allows. */
const MAX_FILES_PER_RUN = 64

export interface FileHit extends LineHit {
  file: string
}

/** The hits in each file, in order. Colour codes never split a phrase. */
export async function* searchFiles(ripgrep: Ripgrep, files: string[], pattern: Pattern, context: number): AsyncGenerator<FileHit> {
  for (let start = 0; start < files.length; start += MAX_FILES_PER_RUN) {
    yield* hitsOf(rowsOf(ripgrep, files.slice(start, start + MAX_FILES_PER_RUN), pattern, `--context=${context}`), context)
  }
}

/** Plain files are searched where they lie, and a coloured one through a copy without its codes. */
async function* rowsOf(ripgrep: Ripgrep, files: string[], { flags, raw, sieve }: Pattern, contextFlag: string): AsyncGenerator<Row[]> {
  const search = (paths: string[], input?: Input): AsyncGenerator<Row[]> =>
    parseRows(ripgrep([...ROW_FLAGS, contextFlag, ...flags, '--', ...paths], input))
  const coloured = raw ? [] : await findColoured(ripgrep, files)
  const plain: string[] = []
  for (const file of files) {
    if (!coloured.includes(file)) {
      plain.push(file)
      continue
    }
    if (plain.length > 0) yield* search(plain.splice(0))
    const copy = (sieve && (await siftedCopy(ripgrep, file, [contextFlag, ...sieve]))) ?? wholeCopy(file)
    for await (const rows of search(['-'], copy)) yield rows.map((row) => ({ ...row, file }))
  }
  if (plain.length > 0) yield* search(plain)
}

/** Holds a hit back until the lines after it have arrived. */
async function* hitsOf(batches: AsyncIterable<Row[]>, context: number): AsyncGenerator<FileHit> {
  const waiting: FileHit[] = []
  let recent: string[] = []
  let previous: Row | undefined
  for await (const rows of batches) {
    for (const row of rows) {
      if (row.file !== previous?.file || row.line !== previous.line + 1) {
        for (const hit of waiting.splice(0)) yield hit
        recent = []
      }
      previous = row
      for (const hit of waiting) hit.after.push(row.text)
      if (row.at !== undefined) waiting.push({ file: row.file, line: row.line, text: row.text, at: row.at, before: recent, after: [] })
      if (waiting[0]?.after.length === context) yield waiting.shift()!
      if (context > 0) recent = [...recent, row.text].slice(-context)
    }
  }
  yield* waiting
}
