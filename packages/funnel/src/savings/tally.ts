// Savings are counted from the session log alone, so they survive a restart and need no event or file of their own.
import { resolve } from 'node:path'
import { dispatchOf, noticeOf, parseSpillFileName, type RawEvent, toolCallOf, toolInName, toolResultOf } from '@dsh-context/shared'
import { type Fields, fieldsOf, fileReadBy, isRangedRead, isReadback } from '../host/call.ts'

export interface ToolTally {
  results: number
  /** What DSH would have sent without funnel, after its own caps. */
  stockChars: number
  sentChars: number
}

export interface Tally {
  byTool: Map<string, ToolTally>
  readBack: { results: number; chars: number }
}

export function tally(events: readonly RawEvent[], workspace: string): Tally {
  const total: Tally = { byTool: new Map(), readBack: { results: 0, chars: 0 } }
  const calls = new Map<string, { name: string; readsBack: boolean }>()
  const curatedFiles = new Set<string>()
  const spills = new Set<string>()

  const readsBack = (name: string, args: Fields): boolean =>
    isReadback(name, args) || (isRangedRead(name, args) && curatedFiles.has(resolve(workspace, fileReadBy(name, args) ?? '')))

  /** Undefined for a result that funnel did not curate, such as one that prints an earlier view. */
  function stockCharsOf(name: string, text: string): number | undefined {
    const notice = noticeOf(text)
    if (notice?.filePath) curatedFiles.add(resolve(workspace, notice.filePath))
    if (!notice?.spillPath) return notice?.stockChars
    if (spills.has(notice.spillPath)) return undefined
    spills.add(notice.spillPath)
    const file = parseSpillFileName(notice.spillPath)
    return file?.tool === toolInName(name) ? file.stockChars : undefined
  }

  for (const event of events) {
    const call = toolCallOf(event)
    if (call) calls.set(call.callId, { name: call.name, readsBack: readsBack(call.name, parseArguments(call.arguments)) })
    const dispatch = dispatchOf(event)
    const program = dispatch && calls.get(dispatch.rootCallId)
    if (program) program.readsBack ||= readsBack(dispatch.name, parseArguments(dispatch.arguments))

    const result = toolResultOf(event)
    const origin = result && !result.relogged && calls.get(result.callId)
    if (!origin) continue
    const stockChars = origin.readsBack ? undefined : stockCharsOf(origin.name, result.text)
    if (origin.readsBack) {
      total.readBack.results += 1
      total.readBack.chars += result.text.length
    } else if (stockChars !== undefined) {
      const tool = total.byTool.get(origin.name) ?? { results: 0, stockChars: 0, sentChars: 0 }
      total.byTool.set(origin.name, sum([tool, { results: 1, stockChars, sentChars: result.text.length }]))
    }
  }
  return total
}

export function sum(tallies: readonly ToolTally[]): ToolTally {
  const add = (key: keyof ToolTally): number => tallies.reduce((subtotal, each) => subtotal + each[key], 0)
  return { results: add('results'), stockChars: add('stockChars'), sentChars: add('sentChars') }
}

function parseArguments(json: string): Fields {
  try {
    return fieldsOf(JSON.parse(json))
  } catch {
    // A model can send arguments that are not JSON.
    return {}
  }
}
