// Savings are folded from the session log alone, so they survive a restart and need no event or file of their own.
import { basename, dirname, isAbsolute, resolve, sep } from 'node:path'
import {
  callCheck,
  dispatchOf,
  hostSessionFolderName,
  noticeOf,
  type ParsedNotice,
  parseSpillFileName,
  type RawEvent,
  sessionFolderName,
  SPILL_FOLDER,
  type ToolCall,
  toolCallOf,
  toolInName,
  type ToolResult,
  toolResultOf,
} from '@dsh-context/shared'
import { parseCallArguments, subjectOfCall } from '@dsh-context/shared/call-arguments'
import { type Fields, fileReadBy, isRangedRead, isReadback } from '../host/call.ts'
import type { Session } from '../host/services.ts'
import { type Ledger, type LedgerEntry, withEntry } from './ledger.ts'

/** Plain JSON that is never changed in place, since the host stores it and compares it by identity. */
export interface SavingsCount {
  ledger: Ledger
  workspace: string
  /** Calls that have no result yet. */
  running: OpenCall[]
  /** A ranged read of one of these is a read-back. */
  shortenedFiles: string[]
  /** Where 0.1.0 put this session's spills. Empty once a later version has shortened a result. */
  oldSpillFolders: string[]
  /** The names of those spills that are counted already. */
  oldSpills: string[]
}

interface OpenCall {
  callId: string
  tool: string
  subject: string
  readsBack: boolean
  readsFile: boolean
}

/** What a believed notice says, and what it changes besides the ledger. */
interface Shortening {
  stockChars: number
  path?: string
  learnt?: Partial<SavingsCount>
}

const MAX_SUBJECT_CHARS = 1000
const MAX_LABEL_CHARS = 160
const DEEP_FOLDER = /(?<![^\s'"=])(?:\/[^\s/'"]+){3,}\//g

export function emptyCount({ id, cwd = '', parentSession }: Session['header']): SavingsCount {
  const oldSpillFolders = (parentSession ? [id, parentSession] : [id]).flatMap((each) => [`${SPILL_FOLDER}/${sessionFolderName(each)}`, hostSessionFolderName(each)])
  return { ledger: [], workspace: cwd, running: [], shortenedFiles: [], oldSpillFolders, oldSpills: [] }
}

export function countEvent(count: SavingsCount, event: RawEvent): SavingsCount {
  const call = toolCallOf(event)
  if (call) return { ...count, running: [...count.running, openCall(count, call)] }
  const result = toolResultOf(event)
  if (result) return result.relogged ? count : countResult(count, result, event.seq)
  // A program that reads anything back counts as a read-back.
  const dispatch = dispatchOf(event)
  if (!dispatch || !readsBack(count, dispatch.name, parseCallArguments(dispatch.arguments))) return count
  return { ...count, running: count.running.map((each) => (each.callId === dispatch.rootCallId ? { ...each, readsBack: true } : each)) }
}

function openCall(count: SavingsCount, { callId, name, arguments: json }: ToolCall): OpenCall {
  const args = parseCallArguments(json)
  return { callId, tool: name, subject: subjectOfCall(args).slice(0, MAX_SUBJECT_CHARS), readsBack: readsBack(count, name, args), readsFile: name !== 'grep' && fileReadBy(name, args) !== undefined }
}

function readsBack({ workspace, shortenedFiles }: SavingsCount, name: string, args: Fields): boolean {
  return isReadback(name, args) || (isRangedRead(name, args) && shortenedFiles.includes(resolve(workspace, fileReadBy(name, args) ?? '')))
}

function countResult(count: SavingsCount, { callId, text, turn }: ToolResult, seq: number): SavingsCount {
  const call = count.running.find((each) => each.callId === callId)
  if (!call) return count
  const running = count.running.filter((each) => each !== call)
  const notice = call.readsBack ? undefined : noticeOf(text)
  const shortening = notice && shorteningIn(notice, call, count)
  if (!call.readsBack && !shortening) return { ...count, running }
  const entry: LedgerEntry = { seq, turn, tool: call.tool, subject: labelOf(call.subject, count.workspace), sentChars: text.length }
  if (shortening) entry.stockChars = shortening.stockChars
  if (shortening?.path && isAbsolute(shortening.path)) entry.path = shortening.path
  if (notice?.isPartial) entry.isPartial = true
  return { ...count, ...shortening?.learnt, running, ledger: withEntry(count.ledger, entry) }
}

/** Any command can print a notice, so one is believed only by something that its output could not have known or reached. */
function shorteningIn({ spillPath, filePath, stockChars, check }: ParsedNotice, call: OpenCall, count: SavingsCount): Shortening | undefined {
  if (spillPath !== undefined) return spilledIn(spillPath, call, count)
  if (stockChars === undefined) return undefined
  // A read numbers the file's lines, so none of them can stand where the notice does.
  if (filePath === undefined || !call.readsFile) return check === callCheck(call.callId) ? { stockChars } : undefined
  const path = resolve(count.workspace, filePath)
  return { stockChars, path, learnt: count.shortenedFiles.includes(path) ? {} : { shortenedFiles: [...count.shortenedFiles, path] } }
}

function spilledIn(path: string, { callId, tool }: OpenCall, { oldSpillFolders, oldSpills }: SavingsCount): Shortening | undefined {
  const name = parseSpillFileName(path)
  if (name?.tool !== toolInName(tool)) return undefined
  if (name.wasMadeFor(callId)) return { stockChars: name.stockChars, path, learnt: { oldSpillFolders: [], oldSpills: [] } }
  // The names of 0.1.0 carry no check. One counts once, and only in the session's own folder.
  const folder = dirname(path).replaceAll('\\', '/')
  const isOld = oldSpillFolders.some((end) => folder.endsWith(`/${end}`)) && !oldSpills.includes(basename(path))
  return isOld ? { stockChars: name.stockChars, path, learnt: { oldSpills: [...oldSpills, basename(path)] } } : undefined
}

/** Short enough for a row. A path keeps its end, which is what tells it from others. */
function labelOf(subject: string, workspace: string): string {
  const line = (workspace ? subject.replaceAll(workspace + sep, '') : subject).replace(DEEP_FOLDER, '…/').replace(/\s+/g, ' ').trim()
  return (line.length > MAX_LABEL_CHARS ? `${line.slice(0, MAX_LABEL_CHARS)}…` : line).toWellFormed()
}
