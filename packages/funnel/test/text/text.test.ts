import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { CLIP_MARK } from '@dsh-context/shared'
import { cleanLine } from '../../src/text/clean.ts'
import { clip } from '../../src/text/clip.ts'
import { LINE_END_CHARS, readLines } from '../../src/text/lines.ts'
import { textOf } from '../../src/text/text.ts'

const SETTINGS = { seed: 20_260_101, numRuns: 400 }

test('a clip keeps to its length and splits no surrogate pair', async () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom('a', '😀'), maxLength: 300, size: 'max' }), fc.nat(120), fc.nat(600), (text, max, focus) => {
    const clipped = clip(text, max, Math.min(focus, text.length))
    expect(clipped.length).toBeLessThanOrEqual(max)
    expect(clipped.isWellFormed()).toBe(true)
    if (max > 0) expect(clipped.includes('…')).toBe(text.length > max)
  })
  await fc.assert(property, SETTINGS)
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
  ['\ufeff\tab\x07', '\tab'],
  ['N\bNA\bAM\bME\bE', 'NAME'],
  ['user\x1froot\x1f0\0a.txt', 'user␟root␟0␀a.txt'],
  ['packager\r: not found', 'packager␍: not found'],
  ['id,name\r1,Ann\r2,Bo\r', 'id,name␍1,Ann␍2,Bo'],
])('%j is cleaned to %j', (raw, shown) => {
  expect(cleanLine(raw)).toBe(shown)
})
