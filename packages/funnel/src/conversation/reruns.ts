// Finds the run of a command that the present one can be compared with, and reads its failures from its spill or its result.
import { HOST_CUT_LINE, openingNotice, parseSpillFileName, splitMarkers, wasShellReset } from '@dsh-context/shared'
import { isHostShell, shellCallOf } from '@dsh-context/shared/dsh/shells'
import { type Command, readCommand } from '../command/index.ts'
import { fileText } from '../spill/source.ts'
import { MAX_WHOLE_CHARS, textOf } from '../text/text.ts'
import type { curate } from '../views/index.ts'
import type { Limits, Output, Text } from '../views/types.ts'
import type { RecentCall, RecentText } from './recent.ts'

/** Another plugin may have written a few lines under the host's markers, so this many last lines are each tried as a marker. */
const LAST_LINES = 12

/** The latest result of the same command in the same folder. Undefined where that is unsure, or where the command may stop before its end. */
export function lastRunOf(call: RecentCall, passages: readonly RecentText[], isPersistentShell: boolean): RecentText | undefined {
  const { name, args, folder } = call
  const shell = isHostShell(name) ? shellCallOf(name, args) : undefined
  if (!shell || folder === undefined) return undefined
  const read = (other: RecentCall): Command => readCommand(String(other.args.command), shell.dialect)
  const run = passages.find(({ call: other }) => other && other !== call && isSameCall(other, call) && (other.folder ?? folder) === folder)
  if (run?.from !== 'result' || run.call!.folder !== folder || read(call).mayStopEarly) return undefined
  // A persistent shell stays where its commands leave it, and the host does not say where that is.
  if (!isPersistentShell || read(call).setsFolder) return run
  const since = passages.filter((passage) => passage.call?.name === name && passage.age <= run.age)
  return since.some(({ from, text, call: other }) => other!.folder !== folder || (from === 'call' ? read(other!).changesFolder : wasShellReset(text))) ? undefined : run
}

/** A shell call also has a description and a timeout, which may differ. */
export function isSameCall(a: RecentCall, b: RecentCall): boolean {
  const keyOf = ({ name, args }: RecentCall): string => JSON.stringify([name, isHostShell(name) && 'command' in args ? [args.command, args.workdir] : args])
  return keyOf(a) === keyOf(b)
}

export function ranToEnd(result: string): boolean {
  return [result, ...result.split('\n').slice(-LAST_LINES).map((line) => `\n${line}`)].every((text) => splitMarkers(text).finished)
}

/** Undefined where they cannot all be known, so that no old failure is called new. */
export async function failuresIn(earlier: RecentText, { command, dialect }: Output, limits: Limits, curator: typeof curate): Promise<string[] | undefined> {
  const { body, failed, loss } = splitMarkers(earlier.text)
  if (!ranToEnd(earlier.text) || loss || earlier.isError || earlier.text.split('\n').some((line) => HOST_CUT_LINE.test(line))) return undefined
  const text = openingNotice(body) ? await spillOf(body, earlier.call!.id) : textOf(body)
  if (!text || text.length > MAX_WHOLE_CHARS) return undefined
  // Failures are found only as a view is built, so the length is overstated to force one.
  const { view } = await curator({ text, command, dialect, failed }, limits, { resultChars: Math.max(text.length, limits.sourceMaxChars + 1), reservedChars: 0 })
  return view?.failures
}

/** Output can imitate a notice, but cannot know its call's id. A spill may have expired. */
async function spillOf(view: string, callId: string): Promise<Text | undefined> {
  const { spillPath = '', isPartial } = openingNotice(view)!
  return !isPartial && parseSpillFileName(spillPath)?.wasMadeFor(callId) ? fileText(spillPath).catch(() => undefined) : undefined
}
