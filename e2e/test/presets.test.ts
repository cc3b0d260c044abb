import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseSources } from '@dsh-context/shared'
import { beforeAll, describe, expect, test, vi } from 'vitest'
import { LEDGER_KEY } from '../../packages/funnel/src/savings/ledger.ts'
import { bash, call, createHome, host, insertPlugin, pointerIn, scratchFolder, startModel, startWeb } from '../harness/index.ts'
import { FIXTURES, numbers } from './funnel/support.ts'

/** Presets exist in the web profile alone, whose API needs no browser. One host runs a conversation under each, and gives their results. */
async function runPresets(plugins, scripts, patch = []) {
  const finished = {}
  const untilDone = ([preset, steps]) => [`UNDER ${preset}`, [...steps, ({ results }) => ((finished[preset] = results), 'Done.')]]
  const model = await startModel([], Object.fromEntries(Object.entries(scripts).map(untilDone)))
  const web = await startWeb(createHome(plugins, 'web'), scratchFolder('workspace'), model.url, { patch })
  try {
    for (const preset of Object.keys(scripts)) await web.startSession(`Work UNDER ${preset}.`, preset)
    await vi.waitUntil(() => Object.keys(scripts).every((preset) => finished[preset]), 60_000)
    return finished
  } finally {
    await web.stop().then(model.close)
  }
}

const FAILING = "seq 1 1200; echo 'src/a.c:3: error: no such type'; seq 1201 2001; (exit 3)"
const program = (code) => call('run_code', { code, description: 'Run a program' })
const exitMarker = (preset, code) => new RegExp(`\\n\\[${preset === 'minimal' && host.since('0.2.0') ? 'Command finished with exit code' : 'exit code:'} ${code}\\]$`)
const shell = (command) => call('bash', { command })

const NOTES = numbers(200).replaceAll('\n', ' is the number of this line of the notes.\n')
const FAILING_PROGRAM = program(`return await tools.bash(${JSON.stringify(bash(FAILING).args)})`)

describe('with both plugins', () => {
  let got
  const readingBack = (failing, use) => [
    failing,
    ({ results: [view] }) => use('context_grep', { pattern: '^600$', path: pointerIn(view) }),
    ({ results: [, found] }) => use('context_slice', { citation: /"citation": ?"([^"]+)"/.exec(found)[1], after: 1 }),
  ]

  beforeAll(async () => {
    got = await runPresets(['funnel', 'context-proxy'], {
      standard: [...readingBack(bash(FAILING), call), call('write', { file_path: 'notes.md', content: NOTES }), call('read', { file_path: 'notes.md' })],
      minimal: readingBack(shell(FAILING), call),
      ptc: readingBack(FAILING_PROGRAM, (tool, args) => program(`return await tools.${tool}(${JSON.stringify(args)})`)),
    })
  })

  test.each(['standard', 'minimal', 'ptc'])('under the %s preset a failing command is curated, and the tools that its notice names bring back an omitted line', (preset) => {
    const results = got[preset]
    expect(results[0]).toMatch(/^\[funnel: .*\(use context_grep, context_slice\)\]\n[^]*src\/a\.c:3: error: no such type/)
    expect(results[0]).toMatch(preset === 'ptc' ? /exitCode\W+3/ : exitMarker(preset, 3))
    expect(results[0].length).toBeLessThanOrEqual(4000)
    const pieces = preset === 'ptc' ? JSON.parse(results[2]).items : parseSources(results[2]).sources
    expect(pieces.map(({ text }) => text).join('\n')).toBe('600\n601')
  })

  test('a repeat is folded under a preset, which has a compaction service of its own', () => {
    expect(got.standard.at(-1)).toContain('same as you wrote in your write of notes.md, 1 step ago')
  })
})

describe('with funnel alone, on a host that behaves as 0.2.3 does', () => {
  const report = join(scratchFolder('report'), 'projections.json')
  let got

  beforeAll(async () => {
    const minimal = [shell('seq 1 9000; (exit 3)'), ({ results: [view] }) => shell(`${/\(use (.*)\)\]/.exec(view)[1].replace('A,B', '1,2001')} '${pointerIn(view)}'`)]
    const patch = [insertPlugin('next-host', join(FIXTURES, 'next-host.mjs'), { report }), { id: 'dsh-funnel', inject: ['nextHost'] }]
    got = await runPresets(['funnel'], { minimal, ptc: [FAILING_PROGRAM] }, patch)
  })

  test("under the minimal preset, the notice's advice can be followed", () => {
    const results = got.minimal
    expect(results[0]).toMatch(/^\[funnel: .* The end is missing\. [^]*<\/NOTE>\n.*$/)
    expect(results[0]).toMatch(exitMarker('minimal', 3))
    expect(results[1].replace(exitMarker('minimal', 0), '')).toBe(numbers(2001).trimEnd())
  })

  test("a program's notice names a tool that programs can call, though the registry does not list it", () => {
    expect(got.ptc[0]).toMatch(/^\[funnel: .* \(use read with offset and limit\)\]\n/)
  })

  test("the browser still gets the Funnel tab's data, where it can show it", () => {
    expect(JSON.parse(readFileSync(report, 'utf8'))[LEDGER_KEY]).toEqual(host.since('0.2.0') ? expect.anything() : null)
  })
})
