import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { curated } from '../curated.ts'

const FILES = ['apple', 'barrel', 'cider', 'dock', 'elder', 'fence', 'grove', 'harvest']

/** A recording, what it printed in all, and its view: as the shell tool gives it, or with both streams in one. */
async function recorded(tool, isMerged) {
  const { command, stdout, stderr } = JSON.parse(gunzipSync(readFileSync(new URL(`fixtures/${tool}.json.gz`, import.meta.url))).toString())
  const printed = stdout + stderr
  const view = await curated(isMerged ? printed : stdout, { command, failed: true, stderr: isMerged ? undefined : stderr })
  return { printed, text: view.text, digest: view.rows.flatMap(({ type, text }) => (type === 'note' ? [text] : [])).join('\n') }
}

const sum = (matches) => [...matches].reduce((total, [, count]) => total + Number(count), 0)
const countInFile = (digest, name) => sum(digest.matchAll(new RegExp(`(\\d+) (?:error )?in (?:\\w+/)?${name}\\.`, 'g')))
const countOfRule = (digest, name) => sum(digest.matchAll(new RegExp(`(\\d+)× ${name}\\b`, 'g')))

describe.each([false, true])('with the streams merged: %s', (isMerged) => {
  test.each([
    ['pytest', /assert \d+ == /],
    ['jest', /Received: \d+/],
    ['vitest', /expected \d+ to be \d+/],
    ['go', /Weight\(\d+\) = \d+, want/],
    ['cargo', /left: \d+/],
    ['maven', /expected:<\d+> but was/],
  ])('%s shows each of 3 causes among 200 failures, with a location, and the failing files', async (tool, wrongWeight) => {
    const { text, digest } = await recorded(tool, isMerged)
    for (const cause of [/rate table is not loaded/, wrongWeight, /label has no checksum/]) expect(text).toMatch(cause)
    for (const file of ['(?:cider|grove)', 'fence']) expect(text).toMatch(new RegExp(`${file}[\\w.]*:\\d+`, 'i'))
    expect(digest).toMatch(/^» 200 /)
    expect(FILES.filter((file) => !text.toLowerCase().includes(file))).toEqual([])
    expect(text.length).toBeLessThanOrEqual(4000)
  })

  test.each([
    ['gcc', 100, /^src\/(\w+)\.c:\d+:\d+: (?:warning|error)/gm, /\[(-W[\w-]+)\]$/gm],
    ['ruff', 250, /--> farm\/(\w+)\.py:/g, /^([EF]\d{3}) /gm],
    ['tsc', 400, /^src\/(\w+)\.ts\(/gm, /error (TS\d+)/g],
    ['mypy', 600, /^farm\/(\w+)\.py:\d+: error/gm, / \[([a-z-]+)\]$/gm],
    ['eslint', 1000, /(?<=src\/(\w+)\.js\n(?: .*\n)*) +\d+:\d+ /g, /^ +\d+:\d+ .* ([a-z-]+)$/gm],
  ])('%s gives the total of its %i diagnostics, and true counts by file and by rule', async (tool, total, file, rule) => {
    const { printed, text, digest } = await recorded(tool, isMerged)
    const [files, rules] = [file, rule].map((pattern) => Map.groupBy(printed.matchAll(pattern), ([, name]) => name))
    expect([...files.values()].flat()).toHaveLength(total)
    expect(sum(digest.matchAll(/^» (\d+) (?:error|warning)/gm))).toBe(total)
    for (const [name, found] of files) expect(countInFile(digest, name), name).toBe(found.length)
    for (const [name, found] of rules) expect(countOfRule(digest, name), name).toBe(found.length)
    expect(text.length).toBeLessThanOrEqual(4000)
  })
})
