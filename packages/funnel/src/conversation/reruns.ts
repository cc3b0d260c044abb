// The failures of a command's earlier run are read from what that run left: its spill, or its result if that passed whole.
import { openingNotice, parseSpillFileName, splitMarkers } from '@dsh-context/shared'
import { fileText } from '../spill/source.ts'
import { MAX_WHOLE_CHARS, textOf } from '../text/text.ts'
import type { curate } from '../views/index.ts'
import type { Limits, Output, Text } from '../views/types.ts'
import type { RecentText } from './recent.ts'

/** Undefined where they cannot all be known, so that no old failure is called new. */
export async function failuresIn(earlier: RecentText, { command }: Output, limits: Limits, curator: typeof curate): Promise<string[] | undefined> {
  const { body, failed, loss } = splitMarkers(earlier.text)
  const text = openingNotice(body) ? await spillOf(body, earlier.call!.id) : textOf(body)
  if (!text || loss || failed === undefined || text.length > MAX_WHOLE_CHARS) return undefined
  // A short run has no view but by force.
  const { view } = await curator({ text, command, failed }, limits, { resultChars: Math.max(text.length, limits.sourceMaxChars + 1), reservedChars: 0 })
  return view?.failures
}

/** Output can imitate a notice, but cannot know its call's id. A spill may have expired. */
async function spillOf(view: string, callId: string): Promise<Text | undefined> {
  const { spillPath = '', isPartial } = openingNotice(view)!
  return !isPartial && parseSpillFileName(spillPath)?.wasMadeFor(callId) ? fileText(spillPath).catch(() => undefined) : undefined
}
