// Savings are folded from the session log alone, so they survive a restart and need no event or file of their own.
import { isAbsolute, resolve, sep } from 'node:path'
import { dispatchOf, isFork, isRecap, jobStartedBy, plainTextOf, type RawEvent, type SessionHeader, type ToolCall, toolCallOf, type ToolResult, toolResultOf } from '@dsh-context/shared'
import { parseCallArguments, subjectOfCall } from '@dsh-context/shared/call-arguments'
import { billedInputTokensOf, turnStartedBy } from '@dsh-context/shared/dsh/requests'
import { type Fields, fileReadBy, isRangedRead, isReadback } from '../host/call.ts'
import { type ContextSize, EMPTY_CONTEXT, followContext, requestSizeOf } from './context.ts'
import type { Ledger, LedgerEntry } from './ledger.ts'
import { withItem } from './pages.ts'
import { type LoggedCall, type OldSpills, oldSpillsOf, type Shortening, shorteningOf } from './shortening.ts'
import { estimateTokens } from './tokens.ts'

/** Plain JSON that is never changed in place, since the host stores it and compares it by identity. */
export interface SavingsCount {
  ledger: Ledger
  context: ContextSize
  workspace: string
  /** A fork inherits its parent's log. The requests from before this time were the parent's. */
  forkedAt: number
  turn: number
  /** Calls that have no result yet. */
  running: OpenCall[]
  /** The latest background jobs, so that a job's output is listed under its command and not under its id. */
  jobs: { id: string; subject: string }[]
  /** The latest view of each file, for as long as it is in the context. */
  fileViews: (NonNullable<Shortening['file']> & { seq: number })[]
  oldSpills: OldSpills
}

interface OpenCall extends LoggedCall {
  subject: string
  readsBack: boolean
}

const MAX_SUBJECT_CHARS = 1000
const MAX_JOBS = 100
const MAX_LABEL_CHARS = 160
const DEEP_FOLDER = /(?<![^\s'"=])(?:\/[^\s/'"]+){3,}\//g

export function emptyCount(header: SessionHeader & { createdAt?: number }): SavingsCount {
  const { id, cwd = '', parentSession, createdAt = 0 } = header
  return {
    ledger: { entries: [], requests: 0, sentTokens: 0, schemaTokens: 0 },
    context: EMPTY_CONTEXT,
    workspace: cwd,
    forkedAt: isFork(header) ? createdAt : 0,
    turn: 0,
    running: [],
    jobs: [],
    fileViews: [],
    oldSpills: oldSpillsOf(parentSession ? [id, parentSession] : [id]),
  }
}

export function countEvent(before: SavingsCount, event: RawEvent): SavingsCount {
  const count = withContextAfter(event.type === 'assistant/message' ? countRequest(before, event) : before, event)
  const turn = turnStartedBy(event)
  if (turn !== undefined) return { ...count, turn }
  if (isRecap(event)) return countRecap(count, event)
  const call = toolCallOf(event)
  if (call) return { ...count, running: [...count.running, openCall(count, call)] }
  const result = toolResultOf(event)
  if (result) return result.relogged ? count : countResult(count, result, event)
  // A program that reads anything back counts as a read-back.
  const dispatch = dispatchOf(event)
  if (!dispatch || !readsBack(count, dispatch.name, parseCallArguments(dispatch.arguments))) return count
  return { ...count, running: count.running.map((each) => (each.callId === dispatch.rootCallId ? { ...each, readsBack: true } : each)) }
}

/** Each answer of the model stands for one request, which carried the context as it was before that answer. */
function countRequest(count: SavingsCount, answer: RawEvent): SavingsCount {
  if (answer.time < count.forkedAt) return count
  const { ledger } = count
  const { all, ours } = requestSizeOf(count.context)
  // The provider's own figure is the better one, unless it is far too small to be that of the whole request.
  const billed = billedInputTokensOf(answer)
  return { ...count, ledger: { ...ledger, requests: ledger.requests + 1, sentTokens: ledger.sentTokens + (billed > all / 2 ? billed : all), schemaTokens: ledger.schemaTokens + ours } }
}

/** A result stops counting when a compaction prunes it or sums it up, since the same would have happened to the whole one. */
function withContextAfter(count: SavingsCount, event: RawEvent): SavingsCount {
  const { context, removed } = followContext(count.context, event)
  if (removed.length === 0) return context === count.context ? count : { ...count, context }
  const { ledger, fileViews } = count
  const gone = new Set(removed)
  const entries = ledger.entries.map((page) => page.map((entry) => (gone.has(entry.seq) ? { ...entry, leftAt: ledger.requests } : entry)))
  return { ...count, context, ledger: { ...ledger, entries }, fileViews: fileViews.filter(({ seq }) => !gone.has(seq)) }
}

function openCall(count: SavingsCount, { callId, name, arguments: json }: ToolCall): OpenCall {
  const args = parseCallArguments(json)
  const readsFile = name !== 'grep' && fileReadBy(name, args) !== undefined
  const subject = count.jobs.findLast(({ id }) => id === args.job_id)?.subject ?? subjectOfCall(args).slice(0, MAX_SUBJECT_CHARS)
  return { callId, tool: name, subject, readsBack: readsBack(count, name, args), readsFile }
}

/** A ranged read counts if most of the lines that it asks for were hidden by a view. The model would have read other lines anyway. */
function readsBack({ workspace, fileViews }: SavingsCount, name: string, args: Fields): boolean {
  if (isReadback(name, args)) return true
  const path = isRangedRead(name, args) && resolve(workspace, fileReadBy(name, args) ?? '')
  const view = fileViews.find((each) => each.path === path)
  if (!view) return false
  const [start = args.offset, end] = Array.isArray(args.view_range) ? (args.view_range as unknown[]) : []
  const first = Number(start) || 1
  const last = Number(end) > 0 ? Number(end) : args.limit ? first + Number(args.limit) - 1 : Math.max(first, view.hidden.at(-1)?.[1] ?? 0)
  const hidden = view.hidden.reduce((lines, [from, to]) => lines + Math.max(0, Math.min(to, last) - Math.max(from, first) + 1), 0)
  return 2 * hidden > last - first + 1
}

function countResult(before: SavingsCount, { callId, text, turn }: ToolResult, { seq, time }: RawEvent): SavingsCount {
  const call = before.running.find((each) => each.callId === callId)
  if (!call) return before
  const id = jobStartedBy(text)
  const jobs = id ? [...before.jobs, { id, subject: call.subject }].slice(-MAX_JOBS) : before.jobs
  const count = { ...before, jobs, running: before.running.filter((each) => each !== call) }
  const shortening = call.readsBack ? undefined : shorteningOf(text, call, count.oldSpills)
  if (!call.readsBack && !shortening) return count

  const { stockChars, stockTokens = 0, spillPath, isPartial, file, oldSpills = count.oldSpills } = shortening ?? {}
  const view = file && { ...file, path: resolve(count.workspace, file.path), seq }
  return {
    ...withEntry(count, {
      seq,
      turn,
      tool: call.tool,
      subject: labelOf(call.subject, count.workspace),
      sentChars: text.length,
      tokensSaved: stockTokens - estimateTokens(text),
      ...(stockChars !== undefined && { stockChars }),
      ...(spillPath !== undefined && isAbsolute(spillPath) && { path: spillPath }),
      ...(view && { path: view.path, readAt: time }),
      ...(isPartial && { isPartial }),
    }),
    oldSpills,
    fileViews: view ? [...count.fileViews.filter(({ path }) => path !== view.path), view] : count.fileViews,
  }
}

/** A recap that the proxy adds after a compaction costs what one that the model asked for would. */
function countRecap(count: SavingsCount, event: RawEvent): SavingsCount {
  const text = plainTextOf(event)
  return withEntry(count, { seq: event.seq, turn: count.turn, tool: 'recapAfterCompaction', subject: '', sentChars: text.length, tokensSaved: -estimateTokens(text) })
}

function withEntry(count: SavingsCount, entry: Omit<LedgerEntry, 'enteredAt'>): SavingsCount {
  const { ledger } = count
  return { ...count, ledger: { ...ledger, entries: withItem(ledger.entries, { ...entry, enteredAt: ledger.requests }) } }
}

/** Short enough for a row. A path keeps its end, which is what tells it from others. */
function labelOf(subject: string, workspace: string): string {
  const line = (workspace ? subject.replaceAll(workspace + sep, '') : subject).replace(DEEP_FOLDER, '…/').replace(/\s+/g, ' ').trim()
  return (line.length > MAX_LABEL_CHARS ? `${line.slice(0, MAX_LABEL_CHARS)}…` : line).toWellFormed()
}
