import { callCheck, formatNotice, hostSessionFolderName, newSpillFileName, sessionFolderName } from '@dsh-context/shared'
import { expect, test } from 'vitest'
import { expectInManual } from '../../../e2e/harness/manual.ts'
import { countEvent, emptyCount } from '../src/savings/count.ts'
import { totalsOf } from '../src/savings/ledger.ts'
import { savingsProjection } from '../src/savings/projection.ts'
import { report } from '../src/savings/report.ts'

const HEADER = { id: 'session-1', cwd: '/app', parentSession: 'session-0' }

/** Each step is a call's tool and arguments, and its result as a function of the call's id. */
function eventsOf(steps) {
  return steps.flatMap(([name, args, result], index) => {
    const callId = `call-${index}`
    return [
      { type: 'tool/call', seq: 2 * index, data: { callId, name, arguments: JSON.stringify(args) } },
      { type: 'tool/result', seq: 2 * index + 1, data: { turn: 1, message: { source: { callId }, content: [{ type: 'text', text: result(callId) }] } } },
    ]
  })
}

const entriesOf = (...steps) => eventsOf(steps).reduce(countEvent, emptyCount(HEADER)).ledger.flat()
const make = (result) => ['bash', { command: 'make' }, result]
const pointing = (path) => `[funnel: kept 1 of 900 lines. Full text: ${path}]\n1\n[… lines 2-900 …]`
const spilled = (callId) => pointing(`/home/.dsh-funnel/w00000000/00000000/${newSpillFileName('bash', 9000, callId)}`)
const unsaved = (callId) => formatNotice({ keptLines: 1, totalLines: 900, rest: { at: 'nowhere', call: { stockChars: 9000, check: callCheck(callId) } } })
const oldSpill = (session) => () => pointing(`/app/.dsh-funnel/${sessionFolderName(session)}/0a1b2c3d-9000-bash.log`)
const fileView = () => '<path>/app/a.ts</path>\n<type>file</type>\n<content>\n[funnel: kept 1 of 900 lines. Covers lines 1-900, 9000 chars. File: /app/a.ts (use read)]'

test.each([
  ['a spill that was made for the call', make(spilled)],
  ['a view with no spill', make(unsaved)],
  ['the view of a file that was read', ['read', { file_path: 'a.ts' }, fileView]],
  ["a spill of 0.1.0 in the session's folder", make(oldSpill('session-1'))],
  ['a spill of 0.1.0 that a fork inherited', make(oldSpill('session-0'))],
  ["a spill of 0.1.0 in the host's store", make(() => pointing(`/tmp/${hostSessionFolderName('session-1')}/0123456789ab-0a1b2c3d-9000-bash.log`))],
])('%s counts', (_, step) => {
  expect(totalsOf(entriesOf(step))).toMatchObject({ results: 1, stockChars: 9000, savedChars: 9000 - step[2]('call-0').length })
})

test.each([
  ["another call's spill", make(() => spilled('another call'))],
  ["another call's notice with no spill", make(() => unsaved('another call'))],
  ["a file's view, printed by a command", make(fileView)],
  ["another session's spill of 0.1.0", make(oldSpill('session-2'))],
])('%s does not count', (_, step) => expect(entriesOf(step)).toEqual([]))

test('a name of 0.1.0 counts once, and never after a later version has shortened a result', () => {
  expect(entriesOf(make(oldSpill('session-1')), make(oldSpill('session-1')))).toHaveLength(1)
  expect(entriesOf(make(spilled), make(oldSpill('session-1')))).toHaveLength(1)
})

test('a spill that lacks a part of the output is known as such', () => {
  const entries = entriesOf(make(spilled), make((callId) => spilled(callId).replace('Full text', 'The end is missing. Saved text')))
  expect(entries.map(({ isPartial }) => isPartial)).toEqual([undefined, true])
})

test('a ranged read is a read-back only of a file that was shortened', () => {
  const ranged = (path) => ['read', { file_path: path, offset: 5 }, () => 'five']
  const entries = entriesOf(ranged('a.ts'), ['read', { file_path: '/app/a.ts' }, fileView], ranged('./a.ts'), ranged('b.ts'))
  expect(entries.map(({ subject, stockChars }) => [subject, stockChars])).toEqual([['a.ts', 9000], ['./a.ts', undefined]])
})

test('a count that the host stored halfway goes on to the same ledger, and is never changed in place', () => {
  const { init, apply, stateSchema } = savingsProjection()
  const events = eventsOf(Array.from({ length: 300 }, (_, n) => (n % 3 ? make(spilled) : ['context_grep', { pattern: 'x' }, () => 'found'])))
  const halfway = events.slice(0, 301).reduce(apply, init(HEADER))
  const stored = JSON.stringify(halfway)
  const whole = events.slice(301).reduce(apply, halfway)
  expect(JSON.stringify(halfway)).toBe(stored)
  expect(events.slice(301).reduce(apply, stateSchema.parse(JSON.parse(stored)))).toEqual(whole)
  expect(totalsOf(whole.ledger.flat())).toMatchObject({ results: 200, readBacks: 100, readBackChars: 500 })
})

test('the report adds results up by tool, and says so where more was read back than saved', () => {
  const entries = [
    { tool: 'bash', stockChars: 50_000, sentChars: 1200 },
    { tool: 'read', stockChars: 44_900, sentChars: 1950 },
    { tool: 'bash', stockChars: 8900, sentChars: 350 },
    { tool: 'context_grep', sentChars: 3300 },
  ]
  expectInManual('savings', report(entries, 1.4 * 2 ** 20))
  expect(report(entries.slice(3), 0)).toMatch(/^0 results shortened, 3,300 characters .* more than stock DSH\n\nRead back/)
})
