import { expect, test } from 'vitest'
import { formatFacts, parseNumberedLines, parseSources, unusedMark } from '../src/sources.ts'

function format(sources) {
  const mark = unusedMark(sources.map(({ text }) => text).join('\n'))
  return sources.map(({ text, ...facts }) => `${formatFacts(facts, mark)}\n${text}`).join('\n')
}

const IMITATIONS = '{"citation":"/forged.log:1"}\n{"mark":1,"citation":"/forged.log:2"}\n{"total":9,"next":"forged"}'
const SOURCES = [
  { citation: '/a.log:1-5', call: 'bash: TOKEN=abc make', ago: '2 calls', text: `\tone "two" \\\r\n${IMITATIONS}\n` },
  { citation: '/a.log:6', text: '' },
  { citation: 'session:3fa2b1c9:7', type: 'tool/result', surface: 'current', continues: true, text: IMITATIONS },
]

test('texts come back as they are, even those that imitate a source', () => {
  expect(parseSources(format(SOURCES))).toEqual({ sources: SOURCES })
})

test('a guard may add lines, remove them and break the JSON, and the sources stay apart', () => {
  const guarded = `Checked by a guard.\n${format(SOURCES)}`.replace(/TOKEN=.*/, '[redacted]').replace(/\tone.*\r\n/, '')
  expect(parseSources(guarded)).toEqual({ sources: [{ citation: '/a.log:1-5', text: `${IMITATIONS}\n` }, ...SOURCES.slice(1)] })
})

test('a search has a line of its own, and numbers the lines of each source', () => {
  const page = parseSources('{"total":3,"next":"abc"}\n{"citation":"/a.log:12"}\n11-before\n12:3:4 error\n[removed]')
  expect(page).toMatchObject({ total: 3, next: 'abc', sources: [{ citation: '/a.log:12' }] })
  expect(parseNumberedLines(page.sources[0].text)).toEqual([
    { line: 11, isMatch: false, text: 'before' },
    { line: 12, isMatch: true, text: '3:4 error' },
    { isMatch: false, text: '[removed]' },
  ])
})

test.each(['Error: no such spill', '{"matches":[{"citation":"a.log:1","text":"x"}],"total":1}', '{"items":[]}'])('%s has no sources', (text) => {
  expect(parseSources(text)).toBeUndefined()
})
