import { access, constants } from 'node:fs/promises'
import { dirname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { ProxyCall } from '../call.ts'
import type { Child, Subprocess } from '../host.ts'
import { PatternError } from './pattern.ts'

const STDERR_MAX_BYTES = 16_384
/** Every byte is text and none is transcoded, so lines are numbered as the spill's reader numbers them. */
const BASE_FLAGS = ['--no-config', '--text', '--encoding=none', '--threads=1', '--color=never']
const LINE_FLAGS = ['--crlf', '--with-filename', '--null', '--no-heading', '--line-number', '--column', '--no-context-separator']
const NUL = 0
const NEWLINE = 0x0a
const NUMBERS = /^(\d+)(?::(\d+):|-)/
const MAX_NUMBERS_BYTES = 32
/** Of a long line, this much is kept on each side of the match, and of its start: more than an excerpt and its margin, in any script. */
const SIDE_BYTES = 6144

/** A line that ripgrep printed. */
export interface PrintedLine {
  file: string
  line: number
  text: string
  /** Where in `text` the match starts. Undefined for a line of context. */
  at?: number
}

type RipgrepInput = AsyncGenerator<string | Buffer>

/** Runs ripgrep and yields what it prints. The process is gone by the time the loop over it ends, however it ends. */
export type Ripgrep = (args: string[], input?: RipgrepInput) => AsyncGenerator<Buffer>

/** The packaged ripgrep, or why it cannot be had. */
export async function findRipgrep(call: ProxyCall): Promise<Ripgrep | string> {
  const subprocess = call.service('subprocess')
  if (!subprocess) return 'this host has no subprocess service'
  try {
    const { rgPath } = await import('@vscode/ripgrep')
    await access(rgPath, constants.X_OK)
    return (args, input) => run(call, subprocess, [rgPath, ...BASE_FLAGS, ...args], input)
  } catch {
    return 'the packaged ripgrep is missing (reinstall dsh-context-proxy)'
  }
}

/** The matching lines and their context, a batch at a time. */
export async function* searchLines(ripgrep: Ripgrep, args: string[], input?: RipgrepInput): AsyncGenerator<PrintedLine[]> {
  let pending: Buffer[] = []
  for await (const chunk of ripgrep([...LINE_FLAGS, ...args], input)) {
    pending.push(chunk)
    if (!chunk.includes(NEWLINE)) continue
    const bytes = Buffer.concat(pending)
    const batch: PrintedLine[] = []
    let start = 0
    for (let nul, end; (nul = bytes.indexOf(NUL, start)) >= 0 && (end = bytes.indexOf(NEWLINE, nul)) >= 0; start = end + 1) {
      batch.push(parseLine(bytes.toString('utf8', start, nul), bytes.subarray(nul + 1, end)))
    }
    pending = [bytes.subarray(start)]
    yield batch
  }
}

/** Reads `line:column:text`, or `line-text` for a line of context. */
function parseLine(file: string, record: Buffer): PrintedLine {
  const [numbers, line, column] = NUMBERS.exec(record.toString('latin1', 0, MAX_NUMBERS_BYTES))!
  const body = record.subarray(numbers.length)
  // Each line of a match that spans lines is given the first one's column, which may lie beyond it.
  const match = Math.min(Number(column ?? 1) - 1, body.length)
  const before = match > 2 * SIDE_BYTES ? body.toString('utf8', 0, SIDE_BYTES) + body.toString('utf8', match - SIDE_BYTES, match) : body.toString('utf8', 0, match)
  const text = (before + body.toString('utf8', match, match + SIDE_BYTES)).replace(/\r$/, '')
  return { file, line: Number(line), text, at: column === undefined ? undefined : before.length }
}

async function* run({ config, signal }: ProxyCall, subprocess: Subprocess, argv: string[], input: RipgrepInput | undefined): AsyncGenerator<Buffer> {
  const stdio = { stdin: input ? 'pipe' : 'ignore', stdout: 'pipe', stderr: { maxBytes: STDERR_MAX_BYTES } } as const
  const child = subprocess.spawn({ argv, cwd: dirname(argv[0]!), stdio, graceMs: config.rgGraceMs, signal })
  const ended = child.done.catch((error: Error) => error)
  const fed = input && pipeline(input, child.stdin!).catch((error: Error) => error)
  let drained = false
  try {
    yield* child.stdout
    drained = true
  } finally {
    if (!drained) child.terminate()
    await ended
    child.stdin?.destroy()
    await fed
    // A broken pipe ends `pipeline` before the input has closed its file.
    await input?.return(undefined)
  }
  signal.throwIfAborted()
  checkOutcome(child, await ended, await fed)
}

/** ripgrep exits with 1 when nothing matches. That it stopped reading early matters only if it does not say why. */
function checkOutcome(child: Child, outcome: Awaited<Child['done']> | Error, feeding: Error | void): void {
  if (outcome instanceof Error) throw failure(`could not start (${outcome.message})`)
  if (outcome.exitCode === null) throw failure(`was killed by ${outcome.signal}`)
  if (outcome.exitCode > 1) {
    const said = child.collected.stderr?.readFrom(0).text.trim() ?? ''
    const reason = (/^error: (.*)/m.exec(said)?.[1] ?? said.split('\n', 1)[0]!.replace(/^rg: /, '')).slice(0, 300)
    throw /^rg: (?:regex parse error|compiled regex|the literal)/.test(said) ? new PatternError(reason) : failure(`failed (${reason})`)
  }
  if (feeding) throw failure(`could not be given the text (${feeding.message})`)
}

function failure(what: string): Error {
  return new Error(`ripgrep ${what}. Try again, or read the lines with context_slice.`)
}
