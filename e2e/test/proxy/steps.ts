import { parseCitation, parseNumberedLines, parseSources } from '@dsh-context/shared'
import { type Call, call, type Conversation, type Run, runDsh, type RunOptions, type Script } from '../../harness/index.ts'

/** A scripted agent: it yields calls, and gets their results back as the model would. */
export type Steps<Result = void> = Generator<Call | Call[], Result, string[]>

export function* text(one: Call): Steps<string> {
  return (yield one)[0]!
}

/** A context tool's answer in the shape of its typed value, with the text itself as `raw`. Lines of context are left out. */
export function read(result: string): any {
  const page = parseSources(result)
  if (!page) return JSON.parse(result)
  const { sources, ...facts } = page
  const matches = sources.flatMap(({ text: quoted, ...source }) => {
    const cited = parseCitation(source.citation)
    const lines = parseNumberedLines(quoted).filter(({ isMatch }) => isMatch)
    return lines.map((each) => ({ ...source, ...('path' in cited ? { citation: `${cited.path}:${each.line}` } : { line: each.line }), text: each.text }))
  })
  const items = sources.map((source) => ({ ...source, ...(source.type && { seq: Number(source.citation.split(':')[2]) }) }))
  return Object.defineProperty({ ...facts, ...('total' in facts ? { matches } : { items }) }, 'raw', { value: result })
}

export function* ask(tool: 'query' | 'slice' | 'grep', args: object): Steps<any> {
  const result = yield* text(call(`context_${tool}`, args))
  if (result.startsWith('Error')) throw new Error(`context_${tool} ${JSON.stringify(args)}: ${result}`)
  return read(result)
}

export function* pages(tool: 'query' | 'slice' | 'grep', args: object): Steps<any[]> {
  const all = [yield* ask(tool, args)]
  while (all.at(-1).next) all.push(yield* ask(tool, { ...args, cursor: all.at(-1).next }))
  return all
}

export function program(code: string): Call {
  return call('run_code', { code, description: 'Run a program' })
}

/** A script that follows `steps`, and hands what they return to `done`. */
export function scriptOf<Result>(steps: Steps<Result>, done: (result: Result) => void): Script {
  let seen = 0
  return ({ results }: Conversation) => {
    const step = steps.next(results.slice(seen))
    seen = results.length
    if (!step.done) return step.value
    done(step.value)
    return 'Done.'
  }
}

/** Runs `steps` on the real host. `seen` is what they returned. */
export async function play<Result>(options: Omit<RunOptions, 'script'>, steps: () => Steps<Result>): Promise<Run & { seen: Result }> {
  let seen!: Result
  const run = await runDsh({ ...options, script: scriptOf(steps(), (result) => (seen = result)) })
  return { ...run, seen }
}
