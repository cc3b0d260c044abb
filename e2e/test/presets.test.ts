import { parseSources } from '@dsh-context/shared'
import { describe, expect, onTestFinished, test } from 'vitest'
import { bash, call, createHome, host, pointerIn, scratchFolder, startModel, startWeb } from '../harness/index.ts'
import { numbers } from './funnel/support.ts'

/** Presets exist in the web profile alone, whose API needs no browser. */
async function runPreset(agentPreset, plugins, steps) {
  const { promise: finished, resolve } = Promise.withResolvers()
  const model = await startModel([...steps, (conversation) => (resolve(conversation), 'Done.')])
  const web = await startWeb(createHome(plugins, 'web'), scratchFolder('workspace'), model.url)
  onTestFinished(() => web.stop().then(model.close))
  await web.startSession('Do the scripted task.', agentPreset)
  return finished
}

const FAILING = "seq 1 1200; echo 'src/a.c:3: error: no such type'; seq 1201 2001; (exit 3)"
const program = (code) => call('run_code', { code, description: 'Run a program' })
const exitMarker = (preset, code) => new RegExp(`\\n\\[${preset === 'minimal' && host.since('0.2.0') ? 'Command finished with exit code' : 'exit code:'} ${code}\\]$`)
const shell = (command) => call('bash', { command })

describe.each([
  ['standard', bash(FAILING), call],
  ['minimal', shell(FAILING), call],
  ['ptc', program(`return await tools.bash(${JSON.stringify(bash(FAILING).args)})`), (tool, args) => program(`return await tools.${tool}(${JSON.stringify(args)})`)],
])('under the %s preset', (preset, failing, use) => {
  test('a failing command is curated, and the tools that its notice names bring back an omitted line', async () => {
    const { results } = await runPreset(preset, ['funnel', 'context-proxy'], [
      failing,
      ({ results: [view] }) => use('context_grep', { pattern: '^600$', path: pointerIn(view) }),
      ({ results: [, found] }) => use('context_slice', { citation: /"citation": ?"([^"]+)"/.exec(found)[1], after: 1 }),
    ])
    expect(results[0]).toMatch(/^\[funnel: .*\(use context_grep, context_slice\)\]\n[^]*src\/a\.c:3: error: no such type/)
    expect(results[0]).toMatch(preset === 'ptc' ? /exitCode\W+3/ : exitMarker(preset, 3))
    expect(results[0].length).toBeLessThanOrEqual(4000)
    const pieces = preset === 'ptc' ? JSON.parse(results[2]).items : parseSources(results[2]).sources
    expect(pieces.map(({ text }) => text).join('\n')).toBe('600\n601')
  })
})

test("under the minimal preset with funnel alone, the notice's advice can be followed", async () => {
  const { results } = await runPreset('minimal', ['funnel'], [
    shell('seq 1 9000; (exit 3)'),
    ({ results: [view] }) => shell(`${/\(use (.*)\)\]/.exec(view)[1].replace('A,B', '1,2001')} '${pointerIn(view)}'`),
  ])
  expect(results[0]).toMatch(/^\[funnel: .* The end is missing\. [^]*<\/NOTE>\n.*$/)
  expect(results[0]).toMatch(exitMarker('minimal', 3))
  expect(results[1].replace(exitMarker('minimal', 0), '')).toBe(numbers(2001).trimEnd())
})
