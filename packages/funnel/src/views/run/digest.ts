// Funnel's own rows about many failures: how many there are in each file and of each cause, and what changed since the last run.
import { groupBy } from '@dsh-context/shared'
import { clip } from '../../text/clip.ts'
import { counted, ownRow } from '../../text/notes.ts'
import type { NoteRow } from '../types.ts'
import type { Counted, FailureId } from './count.ts'
import { causeOf, type Failure, type FailureSort } from './failures.ts'

const NOUNS: Record<FailureSort, [one: string, many?: string]> = {
  // A build tool marks a failed target just as a runner marks a failed test.
  test: ['failure'],
  error: ['error'],
  warning: ['warning'],
  message: ['message about a source line', 'messages about source lines'],
}
const MESSAGE_CHARS = 90
/** About the least that a cause's row needs, to have its message and a file. */
const CAUSE_ROW_CHARS = 110
const MAX_NEW_NAMED = 5
const MAX_FILES_NAMED = 4
/** Of more files than this, a row could never name a useful part. */
const MANY_FILES = 100
const MAX_LINES_NAMED = 40
const MAX_VARIANTS = 4

/** Some words of a row, and the failure that they quote. */
type Item = [text: string, quoted: Failure]

/** The largest group first. */
const groupsOf = (failures: readonly Failure[], key: (failure: Failure) => string): [string, Failure[]][] =>
  [...groupBy(failures, key)].toSorted(([, a], [, b]) => b.length - a.length)

const row = (text: string, quoted: readonly Failure[]): NoteRow => ({ ...ownRow(text), quotes: [...new Set(quoted.flatMap(({ numbers }) => numbers))] })

/** As many of `items` as `chars` holds, then how many more there are. */
function listed(items: readonly Item[], chars: number): { text: string; quoted: Failure[] } {
  let left = chars - ' and 9999 more'.length
  const shown = items.filter(([text]) => (left -= text.length + ', '.length) >= 0)
  const more = shown.length > 0 && shown.length < items.length ? ` and ${items.length - shown.length} more` : ''
  return { text: shown.map(([text]) => text).join(', ') + more, quoted: shown.map(([, failure]) => failure) }
}

/** The folder that all the paths are in, where it is worth saying once. */
function commonFolder(paths: readonly string[]): string {
  let folder = paths.length > 1 ? paths[0]!.replace(/[^/\\]*$/, '') : ''
  for (const path of paths) while (!path.startsWith(folder)) folder = folder.replace(/[^/\\]*[/\\]$/, '')
  return folder.length > 12 ? folder : ''
}

/** Rows that say how many failures there are in each file and of each cause, in about `allChars`. Of the `uncounted` they name only the files. */
export function digestOf(counts: readonly Counted[], uncounted: readonly Failure[], allChars: number): NoteRow[] {
  const files = listed(groupsOf(uncounted, ({ file }) => file).flatMap(([file, [first]]): Item[] => (file ? [[file, first!]] : [])), allChars / 2)
  const chars = allChars - files.text.length
  const weightOf = ({ sort }: Counted): number => (sort === 'warning' || sort === 'message' ? 2 : 3)
  const weights = counts.reduce((sum, each) => sum + weightOf(each), 0)
  const rows = counts.toSorted((a, b) => weightOf(b) - weightOf(a)).flatMap((each) => rowsOf(each, (chars * weightOf(each)) / weights))
  return files.text ? [row(`failures are reported in ${files.text}`, files.quoted), ...rows] : rows
}

function rowsOf({ sort, failures }: Counted, chars: number): NoteRow[] {
  const files = groupsOf(failures, ({ file }) => file).filter(([file]) => file)
  const folder = commonFolder(files.map(([file]) => file))
  const list = listed(files.map(([file, inFile]) => [`${inFile.length} in ${file.slice(folder.length)}`, inFile[0]!]), chars * (files.length > MANY_FILES ? 0.3 : 0.6))
  const located = failures.filter(({ file }) => file).length
  const inFiles = `${counted(files.length, 'file')}${folder && ` under ${folder}`}${list.text && `: ${list.text}`}`
  const where = files.length === 0 ? '' : `${located < failures.length ? `, ${located} of them` : ''} in ${files.length === 1 ? files[0]![0] : inFiles}`
  const rows = [row(counted(failures.length, ...NOUNS[sort]) + where, [...files.slice(0, 1).map(([, [first]]) => first!), ...list.quoted])]

  const causeByMessage = new Map([...new Set(failures.map(({ message }) => message))].map((message) => [message, causeOf(message)]))
  const causes = groupsOf(failures, ({ code, message }) => code || causeByMessage.get(message)!).filter(([cause]) => cause).map(([, alike]) => alike)
  const left = chars - rows[0]!.text.length
  // Causes that get no row of their own are counted by their codes, in a last row.
  const ownRows = Math.max(0, Math.floor(left / CAUSE_ROW_CHARS) >= causes.length ? causes.length : Math.floor(left / CAUSE_ROW_CHARS / 2))
  const others = causes.slice(ownRows)
  const codes = listed(others.every(([first]) => first!.code) ? others.map((alike) => [`${alike.length}× ${alike[0]!.code}`, alike[0]!]) : [], left / 2)
  rows.push(...causes.slice(0, ownRows).map((alike) => causeRow(alike, folder, (left - codes.text.length) / ownRows)))
  const untold = failures.length - (codes.text ? causes : causes.slice(0, ownRows)).flat().length
  if (codes.text) rows.push(row(codes.text, codes.quoted))
  if (untold > 0 && rows.length > 1) rows.push(row(`${untold} more with other messages`, []))
  return rows
}

/** A message stands for the others only if it is theirs too. Otherwise the commonest comes first, and each with its own count. */
function causeRow(failures: Failure[], folder: string, chars: number): NoteRow {
  const { code } = failures[0]!
  const [[commonest, withIt], ...variants] = groupsOf(failures, ({ message }) => message) as [[string, Failure[]], ...[string, Failure[]][]]
  const quoted = `“${clip(commonest, MESSAGE_CHARS)}”`
  const opening = `${failures.length}× ${code && `${code} `}`
  const items = variants.slice(0, withIt.length > 1 ? MAX_VARIANTS : 0).map(([message, same]): Item => [`${same.length}× “${differingPart(message, commonest)}”`, same[0]!])
  const named = items.filter(([text], at) => at === 0 || text.length * (at + 1) < (chars - quoted.length) / 2)
  const rest = variants.length > named.length ? ` and ${counted(variants.length - named.length, 'other message')}` : ''
  const messages = `${[`${withIt.length}× ${quoted}`, ...named.map(([text]) => text)].join(', ')}${rest}`
  const where = whereOf(failures, folder, chars - opening.length - (variants.length > 0 ? messages : quoted).length)
  const text = variants.length > 0 ? `${opening}${code ? '' : 'alike '}${where.text}`.trimEnd() + `: ${messages}` : `${opening}${quoted} ${where.text}`.trimEnd()
  return row(text, [withIt[0]!, ...named.map(([, failure]) => failure), ...where.quoted])
}

/** A message without the words that it shares with another at its start and end. */
function differingPart(message: string, other: string): string {
  const [words, others] = [message.split(' '), other.split(' ')]
  const start = Math.min(words.length - 1, Math.max(0, words.findIndex((word, at) => word !== others[at])))
  const end = Math.max(start, words.findLastIndex((word, at) => word !== others.at(at - words.length))) + 1
  return `${start > 0 ? '… ' : ''}${clip(words.slice(start, end).join(' '), MESSAGE_CHARS / 2)}${end < words.length ? ' …' : ''}`
}

/** As in `in cart.ts at 4, 17; tax.ts at 9`, or just the files, or their number, where that is too long. */
function whereOf(failures: readonly Failure[], folder: string, chars: number): { text: string; quoted: Failure[] } {
  if (failures.some(({ file }) => !file)) return { text: '', quoted: [] }
  const byFile = [...groupBy(failures, ({ file }) => file.slice(folder.length))]
  const lines = (inFile: Failure[]): string => [...new Set(inFile.map(({ line }) => line))].filter(Boolean).toSorted((a, b) => Number(a) - Number(b)).join(', ')
  const full = failures.length <= MAX_LINES_NAMED && byFile.map(([file, inFile]) => `${file}${lines(inFile) && ` at ${lines(inFile)}`}`).join('; ')
  if (full && full.length <= chars) return { text: `in ${full}`, quoted: [...failures] }
  const files = byFile.length <= MAX_FILES_NAMED && byFile.map(([file]) => file).join(', ')
  return files && files.length <= chars ? { text: `in ${files}`, quoted: byFile.map(([, [first]]) => first!) } : { text: `in ${counted(byFile.length, 'file')}`, quoted: [] }
}

/** Rows that compare a run with the one before. A failure that is gone may only not have run, so none is called fixed. */
export function rerunRows(now: ReadonlyMap<FailureId, Failure>, previous: readonly FailureId[]): NoteRow[] {
  const before = new Set(previous)
  const fresh = [...now].flatMap(([id, failure]) => (before.has(id) ? [] : failure))
  const remaining = now.size - fresh.length
  const counts = `${counted(fresh.length, 'new failure')}, ${remaining} still failing, ${before.size - remaining} no longer reported`
  const caveat = [...now.values()].some(({ sort }) => sort !== 'test') ? ' (messages are compared without their line numbers)' : ''
  // Of several diagnostics with one message in one file, nobody can tell which is the new one.
  const named = [...now].filter(([id]) => !before.has(id) && id.endsWith('\n0')).slice(0, MAX_NEW_NAMED).map(([, failure]) => {
    const { name, message, file, numbers } = failure
    const what = [clip(name, 2 * MESSAGE_CHARS), message && `“${clip(message, MESSAGE_CHARS)}”`, file && !name.startsWith(file) && `in ${file}`].filter(Boolean).join(' ')
    return row(`new, on line ${numbers[0]} of this output: ${what}`, [failure])
  })
  return [ownRow(`since the last run of this command: ${counts}${caveat}`), ...named]
}
