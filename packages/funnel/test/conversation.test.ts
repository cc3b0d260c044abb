import { PRUNED_MARK } from '@dsh-context/shared'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { recentPassages } from '../src/conversation/recent.ts'
import { repeatsIn } from '../src/conversation/repeats.ts'
import { curate } from '../src/views/index.ts'
import { limitsOf, lines, outputOf } from './curated.ts'

const TEXT = lines(40, (n) => `const value${n} = compute(${n}, 'a fairly long line')`)
const split = (text) => text.trimEnd().split('\n')
const call = { id: 'a', name: 'bash', args: { command: 'cat a' } }
const result = (text) => ({ from: 'result', text, call, age: 1 })
const spans = async (text, passages, isDiff = false) => (await repeatsIn(split(text), passages, isDiff)).map(({ first, last }) => [first, last])

test('every gap stands for lines that the earlier text has in one piece', async () => {
  const texts = fc.array(fc.array(fc.nat(5), { maxLength: 6 }), { minLength: 2, maxLength: 2 })
  const block = (n) => split(lines(3 + n * 2, (at) => `line ${at} of block ${n}, which is long enough to count as a saving`))
  await fc.assert(
    fc.asyncProperty(texts, async (blocks) => {
      const [earlier, now] = blocks.map((each) => each.flatMap(block))
      const gaps = await repeatsIn(now, [result(earlier.join('\n'))], false)
      for (const [at, { first, last }] of gaps.entries()) {
        expect(earlier.join('\n')).toContain(now.slice(first - 1, last).join('\n'))
        expect(first).toBeGreaterThan(gaps[at - 1]?.last ?? 0)
      }
    }),
    { seed: 13, numRuns: 200 },
  )
})

test('a deleted line shows as a seam between two gaps', async () => {
  expect(await spans(split(TEXT).toSpliced(20, 1).join('\n'), [result(TEXT)])).toEqual([[3, 18], [23, 37]])
})

test('lines that an earlier view hid are no repeat', async () => {
  expect(await spans(TEXT, [result(split(TEXT).toSpliced(15, 22, '[… lines 16-37 …]').join('\n'))])).toEqual([[3, 13]])
})

test("an edit's old text is not what the model wrote", async () => {
  const args = { old_string: TEXT, new_string: 'gone' }
  expect(await spans(TEXT, [{ from: 'call', text: `${TEXT}\ngone`, call: { ...call, name: 'edit', args }, age: 1 }])).toEqual([])
})

test('a line that is gone from a file shows, though a diff stood above it or a search skipped it', async () => {
  const bullets = split(TEXT).toSpliced(20, 0, '- a bullet', '- another').join('\n')
  expect(await spans(TEXT, [result(`--- a\n+++ b\n@@ -1 +1 @@\n-x\n+y\n${bullets}`)])).toEqual([[3, 18], [23, 38]])
  const hits = split(TEXT).map((line, at) => `Line ${at < 20 ? at + 1 : at + 3}: ${line}`).join('\n')
  for (const spelling of [hits, hits.replace(/^Line (\d+): /gm, '$1:')]) {
    expect(await spans(TEXT, [{ ...result(spelling), call: { ...call, name: 'grep' } }])).toEqual([[3, 18], [23, 38]])
  }
})

test('a diff folds the added lines that the model wrote, and says that they are added', async () => {
  const passage = { from: 'call', text: TEXT, call: { id: 'a', name: 'write', args: { file_path: 'src/a.ts', content: TEXT } }, age: 2 }
  const gaps = await repeatsIn(['@@ -0,0 +1,40 @@', ...split(TEXT).map((line) => `+${line}`)], [passage], true)
  expect(gaps).toEqual([{ first: 4, last: 39, note: 'all added, same as you wrote in your write of src/a.ts, 2 steps ago' }])
})

test('a failure in repeated data is shown again', async () => {
  const table = (odd) => `NAME  STATUS  AGE\n${lines(400, (n) => (n === 200 ? odd : `pod-${n}  Running  ${n}m`))}`
  const fold = async (text) => {
    const output = outputOf(text, { command: 'kubectl get pods', seen: await repeatsIn(split(text), [result(text)], false) })
    return (await curate(output, limitsOf(), { resultChars: text.length, reservedChars: 200 })).view
  }
  expect((await fold(table('pod-200  Running  1m'))).rows).toHaveLength(5)
  expect(await fold(table('error: the connection was refused'))).toBeUndefined()
})

test('pruned results, summaries and what lies far back are not recent', () => {
  const text = (words) => [{ type: 'text', text: words }]
  const step = (id, output) => [
    { role: 'assistant', content: [{ type: 'tool-call', id, name: 'bash', arguments: '{}' }] },
    { role: 'tool', source: { kind: 'tool', callId: id }, content: text(output) },
  ]
  const summary = { role: 'user', source: { kind: 'plugin' }, content: text('summary') }
  const messages = [...step('a', 'old'), ...step('b', 'x'.repeat(500_000)), summary, ...step('c', `head${PRUNED_MARK}tail`), ...step('d', 'new')]
  expect(recentPassages(messages).map((passage) => passage.text.trim()).filter(Boolean)).toEqual(['new'])
})
