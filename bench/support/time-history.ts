// Times context_query on long sessions, inside the host.
import { pathToFileURL } from 'node:url'
import { setTimeout } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import type { Log } from '../../packages/context-proxy/test/support/log.ts'
import { logTurn, readConversations } from './conversations.ts'
import type { InsideHost } from './inside-host.ts'
import { longestStall, median, time, type Timing } from './timing.ts'

const SESSION_TEXT_CHARS = 20_000_000
const EXACT = { text: 'billing tables' }
const RANKED = { text: 'which ordinary step touched the billing table?' }
const ROUNDS = 3

export type Task = { kind: 'live'; messages: number } | { kind: 'stored'; sessions: number; events: number } | { kind: 'ranked'; released: string }

setFlagsFromString('--expose-gc')
const collectGarbage: () => void = runInNewContext('gc')

export async function measure(host: InsideHost, tasks: Task[]): Promise<object[]> {
  const rows = []
  for (const task of tasks) {
    if (task.kind === 'live') rows.push(await timeLive(host, task.messages))
    else rows.push(await (task.kind === 'stored' ? timeStored(host, task.sessions, task.events) : timeRanked(host, task.released)))
  }
  return rows
}

async function timeLive(host: InsideHost, messages: number): Promise<object> {
  const log = grow(host.session(), (messages * 4) / 3)
  await host.flush(log)
  await settledHeap()
  const first = await time(() => host.query(log, EXACT))
  const repeated = await median(9, () => host.query(log, EXACT))
  const ranked = await time(() => host.query(log, RANKED))
  const everything = await time(() => host.query(log, {}))
  const bare = await time(() => host.ctx.get('sessionQuery').filterEvents(log.session.id, [{ kind: 'text', ...EXACT }]))
  log.end()
  return {
    messages,
    events: log.session.seq,
    'first ms': first.ms,
    'repeated ms': repeated.ms,
    'filterEvents / repeated (≥ 10)': bare.ms / repeated.ms,
    'ranked ms': ranked.ms,
    ...stallOf(first, repeated, ranked, everything),
  }
}

async function timeStored(host: InsideHost, sessions: number, events: number): Promise<object> {
  for (let count = 0; count < sessions; count++) await host.store(grow(host.session(), events / sessions))
  const reader = host.session()
  await settledHeap()
  let total = 0
  const first = await time(async () => ({ total } = await host.query(reader, { ...EXACT, session: 'workspace' })))
  if (total < sessions) throw new Error(`Only ${total} of ${sessions} stored sessions were found`)
  const repeated = await median(3, () => host.query(reader, { ...EXACT, session: 'workspace' }))
  reader.end()
  return { 'stored sessions': sessions, events, 'first ms': first.ms, 'repeated ms': repeated.ms, ...stallOf(first, repeated) }
}

/** The text is that of the labelled conversations, over and over, and the questions are theirs. */
async function timeRanked(host: InsideHost, released: string): Promise<object> {
  const conversations = readConversations().filter(({ set }) => set === 'beam-code' || set === 'swe-asked')
  const turns = conversations.flatMap((each) => each.turns)
  const questions = conversations.map(({ questions: [first] }) => ({ text: first!.q }))
  const literalScan = await releasedQuery(host, released)
  const rounds = []
  for (const question of questions.slice(0, ROUNDS)) {
    const log = host.session()
    for (let [turn, chars] = [0, 0]; chars < SESSION_TEXT_CHARS; chars += turns[turn++ % turns.length]!.text.length) logTurn(log, turns[turn % turns.length]!)
    await host.flush(log)
    const heapBefore = await settledHeap()
    const first = await time(() => host.query(log, question))
    const grownMb = ((await settledHeap()) - heapBefore) / 1e6
    const repeated = await median(5, () => host.query(log, question))
    const another = await median(questions.length - ROUNDS, (run) => host.query(log, questions[ROUNDS + run]!))
    const firstLiteral = await time(() => literalScan(log, question))
    const literal = await median(5, () => literalScan(log, question))
    log.end()
    rounds.push({
      'first literal ms': firstLiteral.ms,
      'literal ms': literal.ms,
      'first / first literal (≤ 8)': first.ms / firstLiteral.ms,
      'first / literal': first.ms / literal.ms,
      'repeated / literal (≤ 4)': repeated.ms / literal.ms,
      'another question / literal': another.ms / literal.ms,
      ...stallOf(first, repeated, another),
      'memory grown, MB (< 20)': grownMb,
    })
  }
  return rounds.toSorted((a, b) => a['first / literal'] - b['first / literal'])[ROUNDS >> 1]!
}

/** context_query of the 0.1.0 bundle, called beside the installed one. */
async function releasedQuery({ ctx }: InsideHost, bundle: string): Promise<(log: Log, args: object) => Promise<unknown>> {
  const { apply, Config } = await import(pathToFileURL(bundle).href)
  const tools: any[] = []
  apply({ get: (name: string) => ctx.get(name), on() {}, effect() {}, tools: { register: (tool: object) => tools.push(tool) } }, Config.parse({}))
  return ({ agent }, args) => tools[0].execute(args, { agent, signal: new AbortController().signal })
}

/** Four events a step, of which three are messages. */
function grow(log: Log, events: number): Log {
  log.user('Never touch the billing tables.')
  for (let step = 0; log.session.seq < events; step++) {
    log.assistant(`Step ${step} went well, so the next one can start.`)
    log.bash(`step ${step}: a line of ordinary output\n`.repeat(10))
  }
  return log
}

function stallOf(...timings: Timing[]): object {
  const { stallMs, stallCpuMs } = longestStall(timings)
  return { 'longest stall ms (< 50)': stallMs, 'in CPU time': stallCpuMs }
}

async function settledHeap(): Promise<number> {
  await setTimeout(50)
  collectGarbage()
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return heapUsed + arrayBuffers
}
