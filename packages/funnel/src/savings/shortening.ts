// Tells from a logged result whether funnel shortened it, and how large it would otherwise have been.
import { basename, dirname } from 'node:path'
import { callCheck, hostSessionFolderName, noticeOf, type ParsedNotice, parseGap, parseNotice, parseSpillFileName, sessionFolderName, SPILL_FOLDER, toolInName } from '@dsh-context/shared'
import { isOwnRow, isThinlyNumbered, withAllNumbers } from '@dsh-context/shared/numbering'
import { estimateTokens } from './tokens.ts'

export interface LoggedCall {
  callId: string
  tool: string
  /** It opens a whole file, with `read` or the editor's `view`. */
  readsFile: boolean
}

/** The names of 0.1.0's spills carry no check, so one is believed only in the session's own folders, and only once. */
export interface OldSpills {
  folders: string[]
  counted: string[]
}

export interface Shortening {
  stockChars: number
  stockTokens: number
  spillPath?: string
  isPartial?: boolean
  /** The file that was read, and the ranges of its lines that the view hid although the host would have shown them. */
  file?: { path: string; hidden: [first: number, last: number][] }
  /** What is known of old spills after this result. */
  oldSpills?: OldSpills
}

/** A JSON view quotes no lines to measure, and a very short view too few. Tool output has about this many characters to a token. */
const USUAL_CHARS_PER_TOKEN = 3.4
const USUAL_WEIGHT_CHARS = 50

export function oldSpillsOf(sessionIds: string[]): OldSpills {
  return { folders: sessionIds.flatMap((id) => [`${SPILL_FOLDER}/${sessionFolderName(id)}`, hostSessionFolderName(id)]), counted: [] }
}

export function shorteningOf(result: string, call: LoggedCall, oldSpills: OldSpills): Shortening | undefined {
  const notice = noticeOf(result)
  if (!notice) {
    const stock = call.tool === 'read' && isThinlyNumbered(result) ? withAllNumbers(result) : undefined
    return stock === undefined ? undefined : { stockChars: stock.length, stockTokens: estimateTokens(stock) }
  }
  const believed = believe(notice, call, oldSpills)
  if (!believed) return undefined
  const { stockChars, filePath, ...rest } = believed
  // The hidden text is not in the log, so it is taken to be like the lines that the view quotes.
  const rows = notice.totalLines === undefined ? [] : withAllNumbers(result).split('\n')
  const quoted = rows.slice(rows.findIndex(parseNotice) + 1).filter((row) => !isOwnRow(row))
  const sample = quoted.join('\n')
  const tokensPerChar = (estimateTokens(sample) + USUAL_WEIGHT_CHARS / USUAL_CHARS_PER_TOKEN) / (sample.length + USUAL_WEIGHT_CHARS)
  const stockLines = Math.round((stockChars * quoted.length) / Math.max(1, sample.length))
  const gaps = rows.flatMap((row) => parseGap(row) ?? []).filter(({ first }) => first <= stockLines)
  const file = filePath === undefined ? undefined : { path: filePath, hidden: gaps.map(({ first, last }): [number, number] => [first, Math.min(last, stockLines)]) }
  return { ...rest, file, stockChars, stockTokens: Math.round(stockChars * tokensPerChar), isPartial: notice.isPartial }
}

type Believed = Pick<Shortening, 'stockChars' | 'spillPath' | 'oldSpills'> & { filePath?: string }

/** Any command can print a notice, so one is believed only by something that its output could not have known or reached. */
function believe({ spillPath, filePath, stockChars, check }: ParsedNotice, call: LoggedCall, oldSpills: OldSpills): Believed | undefined {
  if (spillPath !== undefined) return believeSpill(spillPath, call, oldSpills)
  if (stockChars === undefined) return undefined
  // A line of the file that looks like a notice has its number before it, so it is never taken for one.
  if (filePath !== undefined && call.readsFile) return { stockChars, filePath }
  return check === callCheck(call.callId) ? { stockChars } : undefined
}

function believeSpill(spillPath: string, { callId, tool }: LoggedCall, { folders, counted }: OldSpills): Believed | undefined {
  const name = parseSpillFileName(spillPath)
  if (name?.tool !== toolInName(tool)) return undefined
  const { stockChars } = name
  // Once a later version has shortened a result, no more of 0.1.0's can follow.
  if (name.wasMadeFor(callId)) return { stockChars, spillPath, oldSpills: oldSpillsOf([]) }
  const folder = dirname(spillPath).replaceAll('\\', '/')
  const isOld = folders.some((end) => folder.endsWith(`/${end}`)) && !counted.includes(basename(spillPath))
  return isOld ? { stockChars, spillPath, oldSpills: { folders, counted: [...counted, basename(spillPath)] } } : undefined
}
