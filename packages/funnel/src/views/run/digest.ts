import { groupBy } from '@dsh-context/shared'
import { clip } from '../../text/clip.ts'
import { counted } from '../../text/notes.ts'
import type { Row } from '../types.ts'
import { type Failure, type Failures, type FailureSort, MAX_LISTED, type Tally } from './failures.ts'

const NOUNS: Record<FailureSort, [one: string, many?: string]> = {
  report: ['report of a failed test', 'reports of failed tests'],
  name: ['line that names a failed test', 'lines that name a failed test'],
  error: ['error'],
  warning: ['warning'],
  message: ['message about a source line', 'messages about source lines'],
}
/** A few hidden failures need no digest: the gaps count them. */
const MIN_HIDDEN = 4
const MESSAGE_CHARS = 90
/** About the least that a cause's row needs, to have its message and a place. */
const CAUSE_ROW_CHARS = 110
const MAX_NEW_NAMED = 5
const MAX_FILES_NAMED = 4
const MAX_PLACES = 40

/** As many of `items` as fit, then how many more there are. */
function listed(items: readonly string[], chars: number, separator: string, total = items.length): string {
  let left = chars - ' and 9999 more'.length
  const shown = items.filter((item) => (left -= item.length + separator.length) >= 0)
  if (shown.length === total) return shown.join(separator)
  return shown.length === 0 ? '' : `${shown.join(separator)} and ${total - shown.length} more`
}

/** The folder that all the paths are in, where it is worth saying once. */
function commonFolder(paths: readonly string[]): string {
  let folder = paths.length > 1 ? paths[0]!.slice(0, paths[0]!.lastIndexOf('/') + 1) : ''
  for (const path of paths) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, '')
  return folder.length > 12 ? folder : ''
}

/** Rows that say how many failures there are in each file and of each cause, in about `chars`, if `rows` show too few of them. */
export function digestOf(failures: Failures, rows: readonly Row[], skipsWarnings: boolean, chars: number): string[] {
  const shown = new Set(rows.map((row) => row.type === 'line' && row.number))
  const tallies = failures.counted().filter(([sort]) => !(skipsWarnings && sort === 'warning'))
  const hidden = (tally: Tally): number => tally.count - tally.failures.filter(({ number }) => shown.has(number)).length
  if (!tallies.some(([, tally]) => hidden(tally) >= MIN_HIDDEN)) return []
  const weightOf = (sort: FailureSort): number => (sort === 'warning' || sort === 'message' ? 2 : 3)
  const weights = tallies.reduce((sum, [sort]) => sum + weightOf(sort), 0)
  return tallies.flatMap(([sort, tally]) => tallyRows(sort, tally, (chars * weightOf(sort)) / weights))
}

function tallyRows(sort: FailureSort, { count, byFile, byCause }: Tally, chars: number): string[] {
  const files = [...byFile].filter(([file]) => file).toSorted(([, a], [, b]) => b - a)
  const folder = commonFolder(files.map(([file]) => file))
  const fileList = listed(files.map(([file, inFile]) => `${inFile} in ${file.slice(folder.length)}`), chars * 0.6, ', ')
  const fileCount = `${byFile.size < MAX_LISTED ? '' : 'at least '}${counted(files.length, 'file')}${folder && ` under ${folder}`}`
  const where = files[0]?.[1] === count ? ` in ${files[0][0]}` : files.length > 0 ? ` in ${fileCount}${fileList && `: ${fileList}`}` : ''
  const rows = [counted(count, ...NOUNS[sort]) + where]
  const causes = [...byCause].filter(([key]) => key).map(([, cause]) => cause).toSorted((a, b) => b.count - a.count)
  const left = chars - rows[0]!.length
  const hasRules = causes.some(({ failures }) => failures[0]!.rule)
  // Causes that get no row of their own are counted by their rules, in a last row.
  const ownRows = Math.floor(left / CAUSE_ROW_CHARS) >= causes.length ? causes.length : Math.floor(left / CAUSE_ROW_CHARS / 2)
  const others = causes.slice(ownRows)
  const rules = listed(others.map((cause) => `${cause.count}× ${cause.failures[0]!.rule || clip(cause.failures[0]!.message, 40)}`), left / 2, ', ')
  const rowChars = (left - (hasRules ? rules.length : 0)) / ownRows
  for (const { count: times, failures } of causes.slice(0, ownRows)) {
    const { rule, message } = failures[0]!
    const opening = `${times}× ${rule && `${rule} `}${times > 1 ? 'like ' : ''}“${clip(message, MESSAGE_CHARS)}”`
    const places = placesOf(failures, folder, rowChars - opening.length)
    rows.push(places ? `${opening} in ${places}` : opening)
  }
  if (others.length > 0) rows.push(hasRules && rules ? rules : counted(others.length, ownRows > 0 ? 'other cause' : 'cause'))
  return rows
}

/** As in `cart.ts at 4, 17; tax.ts at 9`, or just the files, or their number, where that is too long. */
function placesOf(failures: readonly Failure[], folder: string, chars: number): string {
  const byFile = [...groupBy(failures.filter(({ file }) => file), ({ file }) => file.slice(folder.length))]
  const lines = (inFile: Failure[]): string => [...new Set(inFile.map(({ place }) => place))].filter(Boolean).toSorted((a, b) => Number(a) - Number(b)).join(', ')
  const full = byFile.map(([file, inFile]) => `${file}${lines(inFile) && ` at ${lines(inFile)}`}`).join('; ')
  if (full.length <= chars && failures.length <= MAX_PLACES) return full
  const files = byFile.map(([file]) => file).join(', ')
  return files.length <= chars && byFile.length <= MAX_FILES_NAMED ? files : counted(byFile.length, 'file')
}

/** Rows that compare a run with the one before. A failure that is gone may only not have run, so none is called fixed. */
export function rerunRows(failures: Failures, previous: readonly string[] | undefined): string[] {
  const now = failures.identified()
  if (!now || !previous?.length) return []
  const before = new Set(previous)
  const fresh = now.filter(({ id }) => !before.has(id))
  const remaining = now.length - fresh.length
  const counts = `${counted(fresh.length, 'new failure')}, ${remaining} still failing, ${before.size - remaining} no longer reported`
  const named = fresh.slice(0, MAX_NEW_NAMED).map(({ name, message, file, number }) => {
    const what = [name, message && `“${clip(message, MESSAGE_CHARS)}”`, file && `in ${file}`].filter(Boolean).join(' ')
    return `new, on line ${number} of this output: ${what}`
  })
  return [`since the last run of this command: ${counts}`, ...named]
}
