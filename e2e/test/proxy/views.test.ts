// The plugins share no code for cleaning lines or marking gaps, so real views hold them to each other.
import { escapeRegex } from '@dsh-context/shared/text'
import { beforeAll, expect, test } from 'vitest'
import { bash, call, scratchFolder } from '../../harness/index.ts'
import { ask, play, read, text } from './steps.ts'

const many = (count, line) => Array.from({ length: count }, (_, index) => line(index))
const amidNoise = (...lines) => [...many(300, (n) => `compiling unit ${n} ok`), ...lines, ...many(300, (n) => `linking unit ${n} ok`)]
const stamped = (lines) => lines.map((line) => `2031-01-02T03:04:05.6780000Z ${line}`).join('\n')

const LOGS = {
  terminal: amidNoise(
    '\x1b[31merror\x1b[0m: \x1b[1mbold\x1b[22m words',
    '\x1b]8;;file:///a.c\x1b\\error in a link\x1b]8;;\x1b\\ and after',
    'error: charset \x1b(B\x1b[m\x0fswitched',
    'error: bell\x07 and nul\0 dropped',
    '10%\r50%\r\x1b[Kerror: drawn last',
    'error: blanks follow  \t',
    'error: ^[[31mspelt^[[0m out',
    'error: expect(total).toBe(2) [twice]',
  ).join('\n'),
  windows: `\ufefferror: first of all\r\n${amidNoise('error: before a CRLF').join('\r\n')}`,
  ci: stamped(['##[group]Run make', ...amidNoise('\x1b[31merror: after a stamp\x1b[0m')]),
  service: stamped(amidNoise('\x1b[31merror: with its own stamp\x1b[0m')),
}

const DOCUMENTS = {
  lateFunction: many(800, (n) => `export function ${n === 700 ? 'lateFunction' : `step${n}`}(): number {\n  return ${n}\n}\n`).join('\n'),
  lateHeading: many(90, (n) => `## ${n === 70 ? 'lateHeading' : `Part ${n}`}\n\n${'Some prose about the topic goes here, and it goes on.\n'.repeat(12)}`).join('\n'),
  lateItem: JSON.stringify(many(900, (id) => ({ id, state: id === 500 ? 'error: lateItem' : 'fine' })), null, 2),
  lateLine: JSON.stringify({ code: 1, log: [...amidNoise(), ...amidNoise('error: lateLine')].join('\n') }),
}

const IN_SPILL_ALONE = { total: 1, matches: [{ citation: expect.stringMatching(/\/\.dsh-funnel\//) }] }

let seen
beforeAll(async () => {
  const numbered = Object.fromEntries(Object.values(DOCUMENTS).map((content, index) => [`document${index}`, content]))
  const workspace = scratchFolder('workspace', { ...LOGS, ...numbered, 'server.log': many(900, (n) => `12:00:01 served ${n} ok`).join('\n') })
  const run = await play({ plugins: ['funnel', 'context-proxy'], workspace }, function* () {
    const logs = yield Object.keys(LOGS).map((name) => bash(`cat ${name}; exit 1`))
    const shown = logs.flatMap((view) => view.split('\n')).filter((line) => line.includes('error'))
    const lines = yield shown.flatMap((line) => [line, `^${escapeRegex(line)}$`]).map((pattern) => call('context_grep', { pattern }))
    const documents = yield Object.keys(DOCUMENTS).map((_, index) => bash(`cat document${index}`))
    const words = yield Object.keys(DOCUMENTS).map((pattern) => call('context_grep', { pattern }))
    const markers = yield* ask('grep', { pattern: 'lines? \\d|full text' })
    const fileView = yield* text(call('read', { file_path: 'server.log' }))
    return { shown, lines, documents, words, markers, fileView, unread: yield* ask('grep', { pattern: 'served 450 ok' }) }
  })
  seen = run.seen
})

test('each line that a log view shows is one match in its spill, as copied and as an anchored regex', () => {
  expect(seen.shown).toHaveLength(12)
  expect(seen.lines.map(read)).toMatchObject(many(24, () => IN_SPILL_ALONE))
})

test('a word in an outline or a JSON shape is one match, in the spill', () => {
  expect(seen.documents).toEqual(Object.keys(DOCUMENTS).map((word) => expect.stringMatching(`^\\[funnel: [^]*${word}`)))
  expect(seen.words.map(read)).toMatchObject(many(4, () => IN_SPILL_ALONE))
})

test('notices and gaps never match', () => {
  expect(seen.markers.matches.filter((match) => /^\[(?:funnel|…)/.test(match.text))).toEqual([])
})

test('a search that misses a line cut from a file read names the file', () => {
  expect(seen.fileView).not.toContain('served 450 ok')
  expect(seen.unread).toMatchObject({ total: 0, note: expect.stringContaining('server.log') })
})
