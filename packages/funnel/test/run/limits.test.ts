import { expect, test } from 'vitest'
import { DEFAULT_KEEP_PATTERNS, keepPatternProblem, MAX_PATTERN_CHARS } from '../../src/views/keep-patterns.ts'
import { buried, numbered, view, word } from './view.ts'

const COUNTING = numbered(5000, String)
const ERRORS = numbered(200, (n) => `src/${'abcdefghijklmnopqrstuvwxyz'.slice(n % 13, 14 + (n % 11))}.c:${n}: error: undeclared name`)

test.each([
  [0, 0],
  [2, 0],
  [0, 3],
  [100, 300],
])('keepHead %i and keepTail %i keep exactly that many lines', async (keepHead, keepTail) => {
  const expected = [...COUNTING.slice(0, keepHead), `[… lines ${keepHead + 1}-${5000 - keepTail} …]`, ...COUNTING.slice(5000 - keepTail)]
  for (const failed of [false, true]) expect(await view(COUNTING, { failed, limits: { keepHead, keepTail } })).toBe(expected.join('\n'))
})

test.each([0, 40, 700, 1000])('maxLineChars %i clips a longer line to that length', async (maxLineChars) => {
  const lines = (await view([...COUNTING, `error: ${'x'.repeat(5000)}`], { limits: { maxLineChars } })).split('\n')
  expect(lines.at(-1)).toHaveLength(maxLineChars)
})

test("a user's pattern outranks the built-in signals, in any letter case and through colour codes", async () => {
  const audits = numbered(20, (n) => `\x1b[1mAUDIT\x1b[0m entry ${n}`)
  const shown = await view([...buried(audits), ...ERRORS], { limits: { keepPatterns: ['^audit entry \\d+$'] } })
  expect(shown.match(/^AUDIT entry/gm)).toHaveLength(20)
  expect(shown).toContain(ERRORS[0])
})

test("a user's pattern that matches more than fits still leaves the failure", async () => {
  expect(await view(buried([ERRORS[0]]), { limits: { keepPatterns: ['unit'] } })).toContain(ERRORS[0])
})

test("a long line is clipped around the match of a user's pattern", async () => {
  const line = `${'a '.repeat(200_000)}needle${' b'.repeat(200_000)}`
  expect(await view(buried([line]), { limits: { keepPatterns: ['needle'] } })).toContain('a needle b')
})

test("a user's list replaces the default words, and the built-in signals stay", async () => {
  const log = [...numbered(2000, (n) => (n === 900 ? 'built with assert enabled' : `${word(n * 7919)} ${word(n * 31)} ${word(n * 977)}`)), ERRORS[0]]
  const byDefault = await view(log, { failed: false })
  const replaced = await view(log, { failed: false, limits: { keepPatterns: ['needle'] } })
  expect(byDefault).toContain('assert enabled')
  expect(replaced).not.toContain('assert enabled')
  expect(replaced).toContain(ERRORS[0])
})

test('the default words never outrank the signals, even when written out beside a pattern', async () => {
  const log = [...numbered(500, (n) => `✓ handles error ${n}`), ERRORS[0], ...numbered(500, (n) => `✓ will not fail ${n}`)]
  const keepPatterns = [...DEFAULT_KEEP_PATTERNS.map((source) => source.toUpperCase()), 'needle']
  expect(await view(log, { limits: { keepPatterns } })).toBe(await view(log))
})

test('a pattern that would backtrack for ever still answers', async () => {
  const shown = await view(buried([`${'a'.repeat(50_000)}!`, 'compiling aaa']), { limits: { keepPatterns: ['(a+)+$'] } })
  expect(shown).toContain('compiling aaa')
})

test('a pattern is refused for its syntax or its length, with the reason', () => {
  expect(keepPatternProblem('time(d )?out')).toBeUndefined()
  expect(keepPatternProblem('foo(')).toMatch(/missing closing \)/)
  expect(keepPatternProblem('foo(?=bar)')).toMatch(/lookaround/)
  expect(keepPatternProblem('a'.repeat(MAX_PATTERN_CHARS + 1))).toMatch(/longer than 500/)
})
