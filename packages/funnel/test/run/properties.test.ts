import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { CLIP_MARK } from '@dsh-context/shared'
import { cleanLine } from '../../src/text/clean.ts'
import { clip } from '../../src/text/clip.ts'
import { LINE_END_CHARS, readLines } from '../../src/text/lines.ts'
import { FORMS } from '../../src/views/run/forms.ts'
import { SIGNALS } from '../../src/views/run/signal-table.ts'
import { renderRows } from '../../src/text/rows.ts'
import { textOf } from '../../src/text/text.ts'
import { select } from './view.ts'

const SETTINGS = { seed: 20_260_101, numRuns: 400 }
const piece = fc.oneof(
  fc.constantFrom(...[...SIGNALS, ...FORMS].map(({ example }) => example), '', '  ', '\r', '\0', '\x1b[31m', '[stderr]', '😀'.repeat(300)),
  fc.string({ unit: 'binary', maxLength: 30 }).map((text) => text.replaceAll('\n', ' ')),
)
const line = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''))
const times = fc.oneof({ weight: 40, arbitrary: fc.constant(1) }, { weight: 4, arbitrary: fc.nat(30) }, { weight: 1, arbitrary: fc.nat(3000) })
/** Runs of identical lines, and of lines that count up, some long enough to make the selection drop lines as it goes. */
const stream = fc
  .array(fc.tuple(line, times, fc.boolean()), { maxLength: 60, size: 'max' })
  .map((runs) => runs.flatMap(([text, count, counts]) => Array.from({ length: count }, (_, n) => `${text}${counts ? n : ''}\n`)).join(''))
const limits = fc.record({ keepHead: fc.nat(30), keepTail: fc.nat(30), maxLineChars: fc.nat(500), keepPatterns: fc.subarray(['error', 'warn', '77']) })
const options = fc.record({
  stderr: fc.option(stream, { nil: undefined }),
  budget: fc.oneof(fc.nat(100), fc.nat(6000)),
  failed: fc.constantFrom(true, false, undefined),
  gutter: fc.constantFrom(undefined, (number) => `${number}: `),
  lastQuotableLine: fc.option(fc.nat(200), { nil: undefined, freq: 2 }),
  limits,
})
const linesOf = (text) => text.split('\n').slice(0, -1)

function expectQuoted(shown, raw) {
  const drawn = raw.split('\r').map(cleanLine)
  if (shown === '…' || drawn.includes(shown)) return
  const parts = shown.split(CLIP_MARK)
  expect(parts.length > 1 || shown === '').toBe(true)
  expect(drawn.some((text) => parts.every((part) => text.includes(part)))).toBe(true)
}

test('for any text and budget, the rows fit, quote the input in order, and account for every line truly', async () => {
  const property = fc.asyncProperty(stream, options, async (text, given) => {
    const { rows, totalLines } = await select(text, given)
    const lines = [...linesOf(text), ...(given.stderr ? ['[stderr]', ...linesOf(given.stderr)] : [])]
    const separator = given.stderr ? linesOf(text).length + 1 : undefined
    expect(totalLines).toBe(lines.length)
    expect(renderRows(rows, given.gutter).length).toBeLessThanOrEqual(given.budget)
    if (rows.length === 0 && given.budget < 60) return
    let next = 1
    for (const row of rows) {
      expect(row.type === 'line' ? row.number : row.first).toBe(next)
      if (row.type === 'line') {
        expect(row.text.isWellFormed()).toBe(true)
        expectQuoted(row.text, lines[next - 1])
        if (next !== separator) expect(next).toBeLessThanOrEqual(given.lastQuotableLine ?? Infinity)
      } else if (row.note?.includes('repeat')) {
        expect(parseInt(row.note)).toBe(row.last - row.first + 1)
        expect(new Set(lines.slice(row.first - 2, row.last).map(cleanLine)).size).toBe(1)
      } else expect(parseInt(row.note ?? '1')).toBeLessThanOrEqual(row.last - row.first + 1)
      next = (row.type === 'line' ? row.number : row.last) + 1
    }
    expect(next).toBe(totalLines + 1)
    if (separator && given.budget > 150) expect(rows).toContainEqual(expect.objectContaining({ number: separator, text: '[stderr]' }))
  })
  await fc.assert(property, SETTINGS)
})

test('a clip keeps to its length and splits no surrogate pair', () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom('a', '😀'), maxLength: 300, size: 'max' }), fc.nat(120), fc.nat(600), (text, max, focus) => {
    const clipped = clip(text, max, Math.min(focus, text.length))
    expect(clipped.length).toBeLessThanOrEqual(max)
    expect(clipped.isWellFormed()).toBe(true)
    if (max > 0) expect(clipped.includes('…')).toBe(text.length > max)
  })
  fc.assert(property, SETTINGS)
})

async function read(text) {
  const lines = []
  for await (const batch of readLines({ text })) lines.push(...batch.lines)
  return lines
}

test('lines do not depend on where the chunks end', async () => {
  const property = fc.asyncProperty(fc.array(fc.string({ unit: fc.constantFrom('a', '\n', '\r', '\ud83d', '\ude00') })), async (chunks) => {
    const expected = chunks.join('').split('\n')
    if (expected.at(-1) === '') expected.pop()
    expect(await read({ chunks: () => chunks })).toEqual(expected)
  })
  await fc.assert(property, SETTINGS)
})

test('only the two ends of an enormous line are held, as well-formed text', async () => {
  const [held, after] = await read(textOf(`<${'😀'.repeat(1_000_000)}>\nnext`))
  expect(held).toMatch(/^<(?:😀)+\[…\](?:😀)+>$/u)
  expect(held.length).toBeLessThanOrEqual(2 * LINE_END_CHARS + CLIP_MARK.length)
  expect(after).toBe('next')
})

test.each([
  ['\x1b[1;31merror\x1b[0m: x\x1b(B  \r', 'error: x'],
  ['10%\r50%\r\x1b[K100%\r\x1b[K\r', '100%'],
  ['\x1b]8;;file:///a\x07link\x1b]8;;\x1b\\', 'link'],
  ['\ufeff\ta\0b\x07', '\tab'],
])('%j is cleaned to %j', (raw, shown) => {
  expect(cleanLine(raw)).toBe(shown)
})
