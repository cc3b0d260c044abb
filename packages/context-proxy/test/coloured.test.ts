import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { requiredRuns, tokensOf } from '../src/grep/pattern.ts'
import { stripEscapes } from '../src/text.ts'
import { setUp, texts } from './support/fixture.ts'

/** Makes a spill large enough to be sifted before it is stripped. */
const PADDING = `${'.'.repeat(99)}\n`.repeat(11_000)
const placed = ({ matches, total }) => ({ total, matches: matches.map((match) => ({ ...match, citation: match.citation.split(':').at(-1) })) })

test.each([
  ['unit \\d+ failed$', [' failed']],
  ['colou?r|gr[ae]y\\.', ['colo', 'gr']],
  ['(a|b)cd+e', ['cd']],
  ['abc+*d{2}e', ['ab']],
  ['error|\\d+', ['error', '']],
  ['\\x41bcd', ['']],
  ['(?x) a b', ['']],
  ['[a[b]cdef]', ['']],
])('every match of %s holds one of %j', (regex, runs) => {
  expect(requiredRuns(tokensOf(regex)).map((run) => run.join(''))).toEqual(runs)
})

test('a coloured spill of any size gives the matches of its plain text', async () => {
  const { host, grep } = await setUp()
  const piece = fc.constantFrom('ma', 'ke', 'make', 'MA', ' ', '\n', '\x1b[1;31m', '\x1b[K', '\x1b]8;;make\x07', '^[[0m', '\0', 'ake', '错误')
  const pattern = fc.constantFrom('make', '^ma+ke$', 'mak?e m|误 ', '\\bake\\b', '(ma|ke){3}', 'e错误m')
  const pieces = fc.array(piece, { minLength: 100, maxLength: 200 })
  const property = fc.asyncProperty(pieces, pattern, fc.constantFrom('', PADDING), fc.boolean(), async (parts, regex, padding, caseSensitive) => {
    const content = padding + parts.join('')
    const search = async (text) => placed(await grep({ pattern: regex, path: host.spill(text), caseSensitive, context: 1 }))
    expect(await search(content)).toEqual(await search(stripEscapes(content)))
  })
  await fc.assert(property, { seed: 7, numRuns: 40 })
})

test('a large spill in which most lines could match is searched to its end', async () => {
  const { host, grep } = await setUp()
  const path = host.spill(`${'\x1b[32munit\x1b[0m passed\n'.repeat(60_000)}\x1b[31munit\x1b[0m 7\n`)
  expect(texts(await grep({ pattern: 'unit \\d', path }))).toEqual(['unit 7'])
})

test('a colour code is dropped even where a chunk of the file ends inside it', async () => {
  const { host, grep } = await setUp()
  const path = host.spill(`${'x'.repeat(256 * 1024 - 7)} red\x1b[31m alert`)
  expect(texts(await grep({ pattern: '[r][e][d] +[a]', path }))).toEqual([expect.stringMatching(/^…x+ red alert$/)])
})
