import { expect, test } from 'vitest'
import { cardPageOf } from '../src/client/card-page.ts'

const rowsOf = (page) => page.sources.map(({ path, lines }) => [path, ...lines.map(({ line, isMatch, text }) => `${line ?? ''}${isMatch ? ':' : '-'}${text}`)])

test('the JSON that 0.1.0 logged for a search is grouped by file, with its context numbered', () => {
  const matches = [
    { citation: 'a.log:7', text: 'hit', before: ['six'], after: ['eight'] },
    { citation: 'a.log:20', text: 'again' },
    { citation: 'session:0a1b2c3d:4', type: 'user/message', line: 2, text: 'said' },
  ]
  const page = cardPageOf('context_grep', JSON.stringify({ matches, total: 9, next: 'x' }))
  expect(rowsOf(page)).toEqual([['a.log', '6-six', '7:hit', '8-eight', '20:again'], [undefined, '2:said']])
  expect(page).toMatchObject({ shown: 3, total: 9, next: 'x' })
})

test('a slice is numbered from its citation and loses its colour codes, in either format', () => {
  const text = '\x1b[31mred\x1b[0m\nplain'
  for (const result of [JSON.stringify({ items: [{ citation: '/a.log:4-5', text }] }), `{"citation":"/a.log:4-5"}\n${text}`]) {
    expect(rowsOf(cardPageOf('context_slice', result))).toEqual([['/a.log', '4:red', '5:plain']])
  }
})

test.each(['', 'Withheld.', '{"matches":[{"citation":"a.log:7","te [pruned]', '{"matches":[{}]}', '{"other":1}', 'null'])('%j is left to be shown as plain text', (result) => {
  expect(cardPageOf('context_grep', result)).toBeUndefined()
})
