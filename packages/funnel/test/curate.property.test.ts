import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { CLIP_MARK } from '@dsh-context/shared'
import { RULES } from '../src/lines/read.ts'
import { curate } from '../src/views/index.ts'
import { renderRow, renderRows } from '../src/text/rows.ts'
import { limitsOf, outputOf } from './curated.ts'

const anyLine = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 40 }).map((line) => line.replace(/[\r\x08\x1b]/g, '')),
  fc.constantFrom(...RULES.flatMap(({ cases }) => cases.map(([, example]) => example))),
  fc.constantFrom('packager\r: not found', 'user\x1froot\x1f0', 'one\rtwo\rerror: three\rfour\r', 'ten '.repeat(400), '1%\r50%\rdone'),
  fc.constantFrom('', '\r', '\x1b[31merror: 失败\x1b[0m', '[… lines 1-9 …]', '[stderr]', '[exit code: 0]', '[funnel: kept 1 of 2 lines]', '😀'.repeat(700)),
)
const STYLES = [
  (n) => `Compiling unit ${n}`,
  () => 'the same again',
  (n) => `pod-${n}      ${n % 50 ? 'Running' : 'Pending'}      ${n % 7}d`,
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
  fc.record({ stderr: fc.option(text, { nil: undefined, freq: 2 }), failed: maybe(true, false), command: maybe('cat a.py', 'make | tail', 'grep -r a', 'find', './run', 'kubectl get pods') }),
  fc.record({ form: maybe('search', 'listing', 'page', 'readback'), lastQuotableLine: maybe(0, 7, 200) }),
  fc.record({ path: fc.constantFrom('a.py', 'a.log', 'a.json'), gutter: fc.constant((line) => `${line}: `) }),
)
const config = fc.record({ maxChars: fc.integer({ min: 256, max: 1500 }), maxLineChars: fc.integer({ min: 20, max: 1000 }), keepTail: fc.nat(30) })

const linesOf = (whole) => (whole === '' ? [] : whole.replace(/\n$/, '').split('\n'))

/** A text's words, without colour codes and the one redrawn progress meter that the inputs have. */
const wordsOf = (line) => line.replace(/\x1b\[\d+m|1%\r|[\x0e\x0f]/g, '').split(/[\s\0-\x1f\x7f␀-␡]+/).filter(Boolean)

/** A row quotes its line, and either says that it is clipped or has all of it. A hit's path may stand in a row of funnel's own above it. */
function expectQuoted({ text: shown, clipped }, line, ownRows) {
  const whole = wordsOf(line).join(' ')
  for (const piece of shown.split(CLIP_MARK)) expect(whole).toContain(wordsOf(piece).join(' '))
  const quoted = wordsOf(shown).join(' ')
  if (clipped) expect(shown).toMatch(/…|␍/)
  else if (quoted !== whole) {
    expect(whole.endsWith(quoted)).toBe(true)
    for (const part of whole.slice(0, whole.length - quoted.length).match(/[^\s/:]+/g) ?? []) expect(ownRows).toContain(part)
  }
}

test('any view keeps its cap and is well-formed, and all of the input is shown, or under a gap or a mark', async () => {
  const kinds = new Set()
  const property = fc.asyncProperty(fc.oneof(text, text, json), facts, config, fc.nat(220), async (input, known, settings, reservedChars) => {
    const limits = limitsOf(settings)
    const resultChars = input.length + (known.stderr?.length ?? 0)
    const curation = await curate(outputOf(input, known), limits, { resultChars, reservedChars })
    const view = curation.view && { ...curation.view, kind: curation.kind, why: curation.why }
    if (!view) return resultChars <= limits.sourceMaxChars
    kinds.add(view.kind)
    const cap = { log: known.failed && known.command !== 'kubectl get pods' ? 1 : 2, data: 2, source: 4, json: view.why.includes('source') ? 4 : 2 }[view.kind] * limits.maxChars
    expect(renderRows(view.rows, known.gutter).length + reservedChars).toBeLessThanOrEqual(cap)
    expect(view.rows.every((row) => renderRow(row).isWellFormed() && !renderRow(row).includes('\n'))).toBe(true)
    if (known.gutter) expect(view.spillText).toBeUndefined()

    const spilled = [...linesOf(view.spillText ?? input), ...(known.stderr ? ['[stderr]', ...linesOf(known.stderr)] : [])]
    expect(view.totalLines).toBe(spilled.length)
    const ownRows = renderRows(view.rows.filter(({ type }) => type === 'note'))
    let next = 1
    for (const row of view.rows.filter(({ type }) => type !== 'note')) {
      const [first, last] = row.type === 'line' ? [row.number, row.number] : [row.first, row.last]
      // A shape stands for the lines of JSON between its texts.
      expect(view.kind === 'json' ? first >= next : first === next).toBe(true)
      expect(last).toBeGreaterThanOrEqual(first)
      if (row.type === 'line') expectQuoted(row, spilled[first - 1], ownRows)
      if (row.note?.includes('repeat')) expect(new Set(spilled.slice(first - 2, last)).size).toBe(1)
      if (row.type === 'line' && view.spillText === undefined) expect(first).toBeLessThanOrEqual(known.lastQuotableLine ?? Infinity)
      next = last + 1
    }
    expect(view.kind === 'json' ? next <= spilled.length + 1 : next === spilled.length + 1).toBe(true)
  })
  await fc.assert(property, { seed: 4, numRuns: 1000, endOnFailure: true })
  expect(kinds.size).toBe(4)
})
