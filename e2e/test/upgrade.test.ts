// A session and its spills are written by the first release's own bundles, and then used with today's.
import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join, relative } from 'node:path'
import { parseSources } from '@dsh-context/shared'
import { beforeAll, expect, test } from 'vitest'
import { bash, call, createHome, dshEnvironment, dshPlugin, pack, pointerIn, releasedPlugin, REPO, runDsh } from '../harness/index.ts'
import { EXTRA_TOOLS, numbers, runSteps } from './funnel/support.ts'

const PLUGINS = ['funnel', 'context-proxy']
let before, got, pointer, filesBefore

const filesIn = (folder) => readdirSync(folder, { recursive: true }).toSorted()
const textOf = (result) => parseSources(result).sources.map(({ text }) => text).join('\n')

beforeAll(async () => {
  const home = createHome([])
  dshPlugin(home, 'headless', ['add', ...PLUGINS.map((plugin) => `file:${releasedPlugin(plugin)}`)])
  const script = [bash('seq 1 2001'), call('context_grep', { pattern: '^1234$' }), call('context_query', { text: 'called Heron' })]
  before = await runDsh({ home, script, task: 'The release is called Heron.' })
  pointer = pointerIn(before.results[0])
  filesBefore = filesIn(before.workspace)
  const [lineCitation, eventCitation] = before.results.slice(1).map((result) => JSON.parse(result).matches[0].citation)
  expect(lineCitation).toBe(`${relative(before.workspace, pointer)}:1234`)

  dshPlugin(home, 'headless', ['add', ...PLUGINS.map(pack)])
  const steps = {
    savings: call('slash', { line: '/funnel' }),
    pointer: call('context_slice', { citation: pointer }),
    line: call('context_slice', { citation: lineCitation }),
    event: call('context_slice', { citation: eventCitation }),
    search: call('context_grep', { pattern: '^777$' }),
    read: call('read', { file_path: pointer, offset: 500, limit: 1 }),
    fresh: bash('seq 5000 7000'),
  }
  ;({ got } = await runSteps(steps, { home, workspace: before.workspace, resume: before.sessionId, patch: EXTRA_TOOLS }))
})

test('its pointers and citations still give their text', () => {
  expect(textOf(got.pointer)).toBe(numbers(2001).trimEnd())
  expect(textOf(got.line)).toBe('1234')
  expect(textOf(got.event)).toBe('The release is called Heron.')
  expect(got.read).toContain('\n500: 500\n')
})

test('a search still covers its spills', () => {
  expect(parseSources(got.search).sources).toMatchObject([{ citation: `${pointer}:777`, text: '777:777' }])
})

test('/funnel still counts its results', () => {
  expect(got.savings).toMatch(/^1 result shortened[^]*\b8,898\b/)
})

test('new spills go to the DSH home, and the old folder stays as it is until it is cleaned', () => {
  const { home, workspace } = before
  expect(pointerIn(got.fresh).startsWith(join(home, '.dsh-funnel'))).toBe(true)
  expect(filesIn(workspace)).toEqual(filesBefore)
  const cli = (...args) => execFileSync(process.execPath, [join(REPO, 'packages/funnel/dist/cli.js'), ...args], { cwd: workspace, env: dshEnvironment(home), encoding: 'utf8' })
  expect(cli('stats')).toContain('in 2 spills of 1 session')
  cli('clean', '--all')
  expect(filesIn(workspace)).toEqual([])
})
