import { expect, test } from 'vitest'
import { isThinlyNumbered, parseRead, withAllNumbers, withFewNumbers } from '../src/numbering.ts'

const result = (...rows) => `<path>/a.ts</path>\n<type>file</type>\n<content>\n${rows.join('\n')}\n\n(End of file - total 9 lines)\n</content>`
const thinned = (text) => withFewNumbers(parseRead(text), (line) => line === 4)
const rowsOf = (text) => text.split('\n').slice(3, -3)

test('the first line, the chosen lines and those that look numbered keep their numbers', () => {
  const host = result('1: a', '2: ', '3: \tb', '4: c', '5:   200: ok', '6: 12:30 lunch', '7: » 1 x', '8: </content>', '9: ')
  expect(rowsOf(thinned(host))).toEqual(['1: a', '', '\tb', '4: c', '5:   200: ok', '12:30 lunch', '7: » 1 x', '8: </content>', ''])
  expect(thinned(host)).toMatch(/\n\(End of file - total 9 lines\) \(Only some lines show their number; the text is unchanged\.\)\n<\/content>$/)
  expect(withAllNumbers(thinned(host))).toBe(host)
})

test('in a view, a line after a gap or an outline keeps its number', () => {
  const view = result('[funnel: kept 4 of 9 lines]', '1: a', '2: b', '[… lines 3-7 …]', '» 3-7 f', '8: c', '9: d')
  expect(rowsOf(thinned(view))).toEqual(['[funnel: kept 4 of 9 lines]', '1: a', 'b', '[… lines 3-7 …]', '» 3-7 f', '8: c', 'd'])
  expect(withAllNumbers(thinned(view))).toBe(view)
})

test("a row that is neither the file's nor funnel's stops the thinning", () => {
  expect(thinned(result('1: a', 'Checked by a guard.', '2: b'))).toBeUndefined()
})

test("a file that quotes the remark does not make the host's result a thin one", () => {
  const host = result(...thinned(result('1: a', '2: b')).split('\n').map((row, at) => `${at + 1}: ${row}`))
  expect(isThinlyNumbered(host)).toBe(false)
  expect(withAllNumbers(host)).toBe(host)
})
