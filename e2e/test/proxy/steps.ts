import { type Call, call, type Conversation, type Run, runDsh, type RunOptions, type Script } from '../../harness/index.ts'

/** A scripted agent: it yields calls, and gets their results back as the model would. */
export type Steps<Result = void> = Generator<Call | Call[], Result, string[]>

export function* text(one: Call): Steps<string> {
  return (yield one)[0]!
}

/** The JSON that a context tool returned. */
export function* ask(tool: 'query' | 'slice' | 'grep', args: object): Steps<any> {
  const result = yield* text(call(`context_${tool}`, args))
  if (result.startsWith('Error')) throw new Error(`context_${tool} ${JSON.stringify(args)}: ${result}`)
  return JSON.parse(result)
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
