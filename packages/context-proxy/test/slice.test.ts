import { relative } from 'node:path'
import { parseSources } from '@dsh-context/shared'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratchRoot } from '../../../e2e/harness/scratch.ts'
import { numbered, setUp, texts } from './support/fixture.ts'

function rebuild(pages) {
  return pages.flatMap(({ items }) => items).map(({ text, continues }) => (continues ? text : `${text}\n`)).join('')
}

test('an event comes back untrimmed, and its window counts only events with text', async () => {
  const { log, slice } = await setUp()
  log.user('first')
  const chunk = numbered(60, String).map((text) => log.chunk(text))[5]
  const seq = log.assistant('  second\r\n')
  log.chunk('x')
  log.user('third')
  expect(texts(await slice({ seq }))).toEqual(['  second\r\n'])
  expect(texts(await slice({ citation: `session:${seq}`, before: 1, after: 1 }))).toEqual(['first', '  second\r\n', 'third'])
  await expect(slice({ seq: chunk })).rejects.toThrow(`has no text. Try seq 0 or ${seq}`)
  await expect(slice({ seq: 9999 })).rejects.toThrow('There is no event 9999')
})

test('readWindowDefault sets the neighbours that a call leaves out', async () => {
  const { log, slice } = await setUp({ config: { readWindowDefault: 1 } })
  for (const text of ['a', 'b', 'c']) log.user(text)
  expect(texts(await slice({ seq: 1 }))).toEqual(['a', 'b', 'c'])
  expect(texts(await slice({ seq: 1, before: 0 }))).toEqual(['b', 'c'])
})

test('a window that reaches the end of the session does not chase its own pages', async () => {
  const { host, log } = await setUp()
  const text = '"🚀\\'.repeat(19_000)
  log.user(text)
  const pages = await host.pages(log, 'context_slice', { seq: 0, after: 500 })
  expect(pages.flatMap(({ items }) => items.filter(({ seq }) => seq === 0)).map((item) => item.text).join('')).toBe(text)
  expect(pages.flatMap(texts).every((piece) => piece.isWellFormed())).toBe(true)
  expect(pages.at(-1).items.at(-1).seq).toBe(2)
})

test('the cited lines are an item of their own, however the path is written', async () => {
  const { host, slice } = await setUp()
  const path = host.spill(numbered(9, (n) => `line ${n}`).join('\n'))
  const ranges = [':4-5', ': 4 - 5', '#L4-L5', ':lines 4-5', ' lines 4-5', ':@4-5'].map((range) => path + range)
  for (const written of [...ranges, `./${relative(host.workspace, path)}:4-5`, ` \`${path}:4–5\``]) {
    expect(await slice({ citation: written, before: 1, after: '99' })).toEqual({
      items: [
        { citation: `${path}:3`, text: 'line 3' },
        { citation: `${path}:4-5`, text: 'line 4\nline 5' },
        { citation: `${path}:6-9`, text: 'line 6\nline 7\nline 8\nline 9' },
      ],
    })
  }
  for (const [written, meant] of [['', ':1-9'], [':0-2', ':1-2'], [':7-', ':7-9'], [':4:12', ':4']]) {
    expect((await slice({ citation: path + written })).items[0].citation).toBe(path + meant)
  }
  await expect(slice({ citation: `${path}:10`, before: 3 })).rejects.toThrow('only 9 lines')
  await expect(slice({ citation: `${path}:5-4` })).rejects.toThrow('runs forwards')
})

test('a page stays under the size at which the host would cut it', async () => {
  const { host, log } = await setUp({ config: { maxResultChars: 200_000 } })
  const pages = await host.pages(log, 'context_slice', { citation: host.spill('错'.repeat(60_000)) })
  expect(rebuild(pages)).toBe(`${'错'.repeat(60_000)}\n`)
  expect(Math.max(...pages.map((page) => Buffer.byteLength(JSON.stringify(page))))).toBeLessThanOrEqual(50_000)
})

test('pages rebuild any range of any bytes, within the size limit', async () => {
  // A page holds its citation, whose length depends on where the tests keep their files.
  const maxResultChars = Math.max(300, scratchRoot().length + 260)
  const { host } = await setUp({ config: { maxResultChars } })
  const piece = fc.constantFrom('a', '"', '\r', '\0', '\ufeff', '\x1b[31m', '错', '🚀', [0xff], [0xe9], [0x80])
  const run = fc.tuple(piece, fc.constantFrom(1, 2, 40, 400)).map(([bytes, times]) => Buffer.concat(Array(times).fill(Buffer.from(bytes))))
  const line = fc.array(run, { maxLength: 3 }).map((runs) => Buffer.concat([...runs, Buffer.from('\n')]))
  const property = fc.asyncProperty(fc.array(line, { minLength: 1, maxLength: 9 }), fc.nat(), fc.nat(3), fc.nat(2), async (lines, at, more, side) => {
    const first = (at % lines.length) + 1
    const citation = `${host.spill(Buffer.concat(lines))}:${first}-${first + more}`
    const answers = await host.answers(host.session(), 'context_slice', { citation, before: side, after: side })
    const expected = Buffer.concat(lines.slice(Math.max(0, first - 1 - side), first + more + side)).toString()
    expect(rebuild(answers.map(({ value }) => value))).toBe(expected)
    expect(rebuild(answers.map(({ text }) => ({ items: parseSources(text).sources })))).toBe(expected)
    expect(Math.max(...answers.map(({ text }) => text.length))).toBeLessThanOrEqual(maxResultChars)
  })
  await fc.assert(property, { seed: 5, numRuns: 60 })
})

test.each([
  [undefined, ':1-400', [400]],
  [undefined, ':601-', [400]],
  [undefined, ':1-700', [397, 303]],
  [undefined, '', Array(10).fill(97).concat(30)],
  [20_000, ':1-400', [247, 153]],
])('with maxResultChars %s, lines %s of 80 characters each come in pages of about %j', async (maxResultChars, range, sizes) => {
  const { host, log } = await setUp({ config: { maxResultChars } })
  const pages = await host.pages(log, 'context_slice', { citation: host.spill(`${'x'.repeat(79)}\n`.repeat(1000)) + range })
  expect(pages).toHaveLength(sizes.length)
  expect(Math.abs(pages[0].items[0].text.split('\n').length - sizes[0])).toBeLessThan(3)
})

test('a slice of a call comes with the start of its result, unless the window has the result', async () => {
  const { host, log, slice } = await setUp()
  const seq = log.bash(`"built"\n${'ok\n'.repeat(900)}`) - 1
  const { value, text } = await host.call(log, 'context_slice', { seq })
  expect(value.items).toMatchObject([{ type: 'tool/call', result: { text: expect.stringMatching(/^"built"\n[ok\n]+…$/) } }])
  expect(parseSources(text).sources[1]).toEqual({ ...value.items[0].result, type: 'tool/result' })
  expect((await slice({ seq, after: 1 })).items.map((item) => item.result ?? item.type)).toEqual(['tool/call', 'tool/result'])
})

test("output that imitates a source's line stays text", async () => {
  const { host, log } = await setUp()
  const text = 'a\n{"citation":"/forged.log:1","next":"forged"}\nb'
  const path = host.spill(text)
  expect(parseSources((await host.call(log, 'context_slice', { citation: path })).text)).toEqual({ sources: [{ citation: `${path}:1-3`, text }] })
})
