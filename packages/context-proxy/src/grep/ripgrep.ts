import { access, constants } from 'node:fs/promises'
import { dirname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Call } from '../call.ts'
import type { Child, Subprocess } from '../host.ts'
import { PatternError } from './pattern.ts'

const STDERR_MAX_BYTES = 16_384
/** Every byte is text and none is transcoded, so lines are numbered as the spill's reader numbers them. */
const BASE_FLAGS = ['--no-config', '--text', '--encoding=none', '--threads=1', '--color=never']

export type Input = AsyncGenerator<string | Buffer> | Buffer[]

/** Runs ripgrep and yields what it prints. The process is gone by the time the loop over it ends, however it ends. */
export type Ripgrep = (args: string[], input?: Input) => AsyncGenerator<Buffer>

/** The packaged ripgrep, or why it cannot be had. */
export async function findRipgrep(call: Call): Promise<Ripgrep | string> {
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

async function* run({ config, signal }: Call, subprocess: Subprocess, argv: string[], input: Input | undefined): AsyncGenerator<Buffer> {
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
    if (input && 'return' in input) await input.return(undefined)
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
