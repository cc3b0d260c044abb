import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { excerptFor, withoutEdges } from '../src/host/excerpt.ts'
import { fileText } from '../src/spill/source.ts'
import { textOf } from '../src/text/text.ts'

const folder = mkdtempSync(join(tmpdir(), 'funnel-excerpt-'))
afterAll(() => rmSync(folder, { recursive: true }))

function streamOf(text) {
  writeFileSync(join(folder, 'stream'), text)
  return fileText(join(folder, 'stream'))
}

const LINES = Array.from({ length: 12_000 }, (_, n) => `第 ${n + 1} 行 ${'x'.repeat(1000)}`)
const TEXT = LINES.join('\n')
const line = (number, text = '') => ({ type: 'line', number, text, why: '' })

test('each line that a row shows or quotes stands in an unbroken stretch, in either stream', async () => {
  const rows = [line(1), line(4003), { type: 'note', text: '', quotes: [9003] }]
  const { texts, marginBytes } = await excerptFor(rows, [textOf('one\ntwo'), await streamOf(TEXT)])
  const reach = Math.floor(marginBytes / 1020)
  expect(texts[0]).toBe('one\ntwo')
  expect(reach).toBeGreaterThan(200)
  for (const at of [3999, 8999]) expect(texts[1].includes(LINES.slice(at - reach, at + reach + 1).join('\n'))).toBe(true)
  expect(texts[1].length).toBeLessThanOrEqual(4 * 2 ** 20)
})

test('a view that quotes from all over the stream has no excerpt', async () => {
  expect(await excerptFor(Array.from({ length: 400 }, (_, n) => line(30 * n + 1)), [await streamOf(TEXT), textOf('')])).toBeUndefined()
})

test('of an enormous line, a view keeps only the pieces that are in the excerpt', async () => {
  const stream = await streamOf(`start ${'x'.repeat(5e6)} BEGIN error: here END ${'x'.repeat(5e6)}`)
  const { texts, rows } = await excerptFor([line(1, 'start[…]error: here[…]cleaned'), { type: 'note', text: 'a value', quotes: [1] }], [stream, textOf('')])
  expect(texts[0].includes('xx BEGIN error: here END xx')).toBe(true)
  expect(rows.map(({ text }) => text)).toEqual(['start[…]error: here[…][…]'])
})

test('what lies beside a cut, where a guard saw only half of a secret, is not kept', async () => {
  const { texts, marginBytes } = await excerptFor([line(6000)], [await streamOf(TEXT), textOf('')])
  const seen = new Set(texts[0].split('\n'))
  const kept = withoutEdges(texts[0], marginBytes).split('\n').filter((row) => row !== '[…]')
  const numbers = kept.map((row) => Number(row.split(' ')[1]))
  expect(numbers).toEqual(expect.arrayContaining([1, 6000, 12_000]))
  expect(kept.every((row, at) => row === LINES[numbers[at] - 1])).toBe(true)
  expect(numbers.flatMap((number) => [LINES[number - 200], LINES[number + 200]]).filter((near) => near && !seen.has(near))).toEqual([])
})
