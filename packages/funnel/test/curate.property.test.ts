import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { CLIP_MARK } from '@dsh-context/shared'
import { cleanLine } from '../src/text/clean.ts'
import { curate } from '../src/views/index.ts'
import { renderRow, renderRows } from '../src/text/rows.ts'
import { limitsOf, outputOf } from './curated.ts'

const anyLine = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 40 }),
  fc.constantFrom('', '\r', '\x1b[31merror: 失败\x1b[0m', '[… lines 1-9 …]', '[stderr]', '[exit code: 0]', '[funnel: kept 1 of 2 lines]', '😀'.repeat(700)),
)
const STYLES = [
  (n) => `Compiling unit ${n}`,
  (n) => `def f${n}(x):\n    return x`,
  (n) => `## Part ${n}\nSome words about it.`,
  (n) => `${n % 9 ? 'src' : '.dsh-funnel'}/d${n % 13}/f${n % 5}.ts:${n}:hit`,
  (n) => `${n % 9 ? 'src' : '.dsh-funnel'}/d${n % 13}/f${n}.ts`,
  (n) => `diff --git a/${n} b/${n}\n@@ -1 +1 @@\n-a\n+b`,
  (n) => JSON.stringify({ n, ok: n % 7 > 0 }),
]
const text = fc
  .tuple(fc.constantFrom(...STYLES), fc.integer({ min: 0, max: 400 }), fc.array(fc.tuple(fc.nat(400), anyLine)), fc.constantFrom('', '\n'))
  .map(([style, count, strays, ending]) => {
    const all = Array.from({ length: count }, (_, n) => style(n))
    for (const [at, line] of strays) all.splice(at, 0, line)
    return all.join('\n') + ending
  })
const json = fc
  .tuple(fc.constantFrom('', 'printed\n'), text, fc.jsonValue(), fc.nat(1), fc.constantFrom(0, 2), fc.constantFrom('', '\nafter\n'))
  .map(([before, log, value, exitCode, indent, after]) => before + JSON.stringify({ value, exitCode, log, again: log }, null, indent) + after)
const maybe = (...values) => fc.constantFrom(undefined, undefined, ...values)
const facts = fc.oneof(
  fc.record({ stderr: fc.option(text, { nil: undefined, freq: 2 }), failed: maybe(true, false), command: maybe('cat a.py', 'make | tail', 'grep -r a', 'find') }),
  fc.record({ form: maybe('search', 'listing', 'page', 'readback'), lastQuotableLine: maybe(0, 7, 200) }),
  fc.record({ path: fc.constantFrom('a.py', 'a.log', 'a.json'), gutter: fc.constant((line) => `${line}: `) }),
)
const config = fc.record({ maxChars: fc.integer({ min: 256, max: 1500 }), maxLineChars: fc.integer({ min: 20, max: 1000 }), keepTail: fc.nat(30) })

const linesOf = (whole) => (whole === '' ? [] : whole.replace(/\n$/, '').split('\n'))

function isQuoteOf(shown, line) {
  return [line, cleanLine(line)].some((form) => shown.split(CLIP_MARK).every((piece) => form.includes(piece)))
}

test('any view keeps its cap, is well-formed, quotes in order and has true gaps', async () => {
  const kinds = new Set()
  const property = fc.asyncProperty(fc.oneof(text, text, json), facts, config, fc.nat(220), async (input, known, settings, reservedChars) => {
    const limits = limitsOf(settings)
    const resultChars = input.length + (known.stderr?.length ?? 0)
    const curation = await curate(outputOf(input, known), limits, { resultChars, reservedChars })
    const view = curation.view && { ...curation.view, kind: curation.kind, why: curation.why }
    if (!view) return resultChars <= limits.sourceMaxChars
    kinds.add(view.kind)
    const cap = { log: 1, document: 2, source: 4, json: view.why.includes('source') ? 4 : 2 }[view.kind] * limits.maxChars
    expect(renderRows(view.rows, known.gutter).length + reservedChars).toBeLessThanOrEqual(cap)
    expect(view.rows.every((row) => renderRow(row).isWellFormed() && !renderRow(row).includes('\n'))).toBe(true)
    if (known.gutter) expect(view.spillText).toBeUndefined()

    const spilled = [...linesOf(view.spillText ?? input), ...(known.stderr ? ['[stderr]', ...linesOf(known.stderr)] : [])]
    expect(view.totalLines).toBe(spilled.length)
    let next = 1
    for (const row of view.rows.filter(({ type }) => type !== 'note')) {
      const [first, last] = row.type === 'line' ? [row.number, row.number] : [row.first, row.last]
      // A shape stands for the lines of JSON between its texts.
      expect(view.kind === 'json' ? first >= next : first === next).toBe(true)
      expect(last).toBeGreaterThanOrEqual(first)
      if (row.type === 'line') expect(isQuoteOf(row.text, spilled[first - 1])).toBe(true)
      if (row.type === 'line' && view.spillText === undefined) expect(first).toBeLessThanOrEqual(known.lastQuotableLine ?? Infinity)
      next = last + 1
    }
    expect(view.kind === 'json' ? next <= spilled.length + 1 : next === spilled.length + 1).toBe(true)
  })
  await fc.assert(property, { seed: 4, numRuns: 1000, endOnFailure: true })
  expect(kinds.size).toBe(4)
})
