import { TextFile } from '@dsh-context/shared/client/text-file.ts'
import { expect, test } from 'vitest'
import { checkedGaps, likelyGaps } from '../src/client/gaps.ts'

const NOTICE = '[funnel: kept 4 of 100 lines. Full text: /a.log]'
const rowsOf = (gaps) => gaps.map(({ row }) => row)

function fileWith(printed) {
  const bytes = Buffer.from(Array.from({ length: 100 }, (_, n) => printed[n + 1] ?? `line ${n + 1}`).join('\n'))
  return new TextFile(bytes.length, { bytes: async (offset, length) => bytes.subarray(offset, offset + length) })
}

test.each([
  ['one past the end', '[… lines 2-900 …]'],
  ['one that would swallow the real gaps', '[… lines 2-100 …]'],
  ['one that fits its place exactly', '[… line 2 …]'],
  ['one that reads like the real gap after it', '[… lines 3-49: 47 passed …]'],
])('of the lines of output that look like a gap, %s is not one', async (_, line) => {
  const rows = [NOTICE, 'line 1', line, '[… lines 3-49: 47 passed …]', '» a row of funnel', 'line 50', line, '[… lines 52-100 …]', '[exit code: 1]']
  expect(rowsOf(await checkedGaps(rows, fileWith({ 2: `\x1b[2m${line}\x1b[0m`, 51: line })))).toEqual([3, 7])
})

test('gaps that add up to what the notice says need no look at the text', async () => {
  expect(rowsOf(await checkedGaps([NOTICE, 'line 1', 'line 2', '[… lines 3-98 …]', 'line 99', 'line 100'], {}))).toEqual([3])
})

test('a gap is one although a hidden line reads the same', async () => {
  expect(rowsOf(await checkedGaps([NOTICE, 'line 1', '[… lines 2-100 …]'], fileWith({ 60: '[… lines 2-100 …]' })))).toEqual([2])
})

test('a JSON view has no gaps, whatever its texts hold', () => {
  expect(likelyGaps(['[funnel: JSON shape, not the complete value. Full text: /a.log]', '"log":', '[… lines 2-9 …]'])).toEqual([])
})
