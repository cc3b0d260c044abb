import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { withAllNumbers } from '@dsh-context/shared/numbering'
import { beforeAll, expect, test } from 'vitest'
import { bash, call, host, pointerIn, PROGRAMS_ONLY, scratchFolder } from '../../harness/index.ts'
import { EXTRA_TOOLS, FIXTURES, numbers, runSteps, spillOf, spillsIn } from './support.ts'

const source = (functions) =>
  Array.from({ length: functions }, (_, n) => `export function check${n}(value: number): void {\n  if (value < ${n}) throw new Error('assert failed')\n}\n\n`).join('')
const log = Array.from({ length: 3000 }, (_, n) => `2026-01-02T10:00:00Z ${n === 200 ? 'ERROR disk quota exceeded' : `INFO served request ${n}`}\n`).join('')
const hits = Array.from({ length: 900 }, (_, n) => `const needle${n} = 'a fairly long line, so that the search result is long as well ${n}'`)
const report = 'A finding of the subagent, in one sentence.\n'.repeat(600)

const files = {
  'small.ts': source(104),
  'other.ts': source(104).replaceAll('check', 'verify'),
  'large.ts': source(420),
  'server.log': log,
  'min.json': JSON.stringify(hits),
  'hits/a.ts': hits.slice(0, 450).join('\n'),
  'hits/b.ts': hits.slice(450).join('\n'),
  '.dsh/skills/long/SKILL.md': `---\nname: long\ndescription: A long skill\n---\n${'Always follow this instruction.\n'.repeat(1000)}`,
  ...Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`deep/${'long-name-'.repeat(18)}${n}.txt`, ''])),
}
const mcp = { id: 'mcp', name: '@deepseek-ai/dsh-mcp-client', config: { transport: 'stdio', serverName: 'db', command: process.execPath, args: [join(FIXTURES, 'mcp-server.mjs')] } }
const editor = host.since('0.2.0') ? [{ id: 'editor', name: '@deepseek-ai/dsh-tool-str-replace-editor' }] : []
const program = (code) => call('run_code', { code, description: 'Run a program' })
const failing = JSON.stringify({ command: "seq 1 1500; echo 'src/a.c:3: error: no such type'; seq 1 1500; exit 3", description: 'Build' })

let got, byProgram, stock, workspace, home

beforeAll(async () => {
  workspace = scratchFolder('workspace', files)
  const untouched = {
    readSmall: call('read', { file_path: 'small.ts' }),
    catSmall: bash('cat other.ts'),
    rangedRead: call('read', { file_path: 'server.log', offset: 1, limit: 900 }),
    rangedView: call('str_replace_editor', { command: 'view', path: join(workspace, 'server.log'), view_range: [1, 200] }),
    skill: call('skill', { name: 'long' }),
    error: call('explode', {}),
    picture: call('mcp__db__picture', {}),
    // From 0.2 a report comes as a message, which funnel never sees.
    ...(!host.since('0.2.0') && { subagent: call('subagent_fork', { description: 'Report', prompt: 'WRITE A REPORT' }) }),
  }
  const options = { workspace, patch: [...EXTRA_TOOLS, { insert: [mcp, ...editor] }], others: { 'WRITE A REPORT': [report] } }
  stock = await runSteps(untouched, { ...options, plugins: [] })
  const steps = {
    ...untouched,
    count: bash('seq 1 2001'),
    readSpill: ({ results }) => call('read', { file_path: pointerIn(results.at(-1)) }),
    viewLog: call('str_replace_editor', { command: 'view', path: join(workspace, 'server.log') }),
    blocks: call('blocks', {}),
    viewOneLine: call('str_replace_editor', { command: 'view', path: join(workspace, 'min.json') }),
    readLog: call('read', { file_path: 'server.log' }),
    editLog: call('edit', { file_path: 'server.log', old_string: 'disk quota', new_string: 'inode quota' }),
    readLarge: call('read', { file_path: 'large.ts' }),
    editLarge: call('edit', { file_path: 'large.ts', old_string: 'check400(', new_string: 'renamed(' }),
    grep: call('grep', { pattern: 'needle', path: 'hits' }),
    glob: call('glob', { pattern: 'deep/*' }),
    mcp: call('mcp__db__rows', {}),
    withdrawn: call('withdrawn', {}),
  }
  ;({ got, home } = await runSteps(steps, options))
  const programs = {
    skill: program(`return await tools.skill({ name: 'long' })`),
    wholeValue: program(`return (await tools.bash({ command: 'seq 1 2001', description: 'Count' })).stdout.text.length`),
    printed: program(`console.log((await tools.bash({ command: 'seq 1 2001', description: 'Count' })).stdout.text)`),
    returned: program(`return await tools.bash(${failing})`),
    returnedRead: program(`return await tools.read({ file_path: 'small.ts' })`),
  }
  byProgram = (await runSteps(programs, { workspace, env: PROGRAMS_ONLY })).got
})

test('source, ranged reads, skills, errors, images and reports arrive as without funnel', () => {
  expect(files['small.ts'].length).toBeGreaterThan(10_000)
  for (const [key, text] of Object.entries(stock.got)) {
    expect(text.length, key).toBeGreaterThan(8000)
    expect(withAllNumbers(got[key]), key).toBe(text.replaceAll(stock.home, home))
  }
})

test('a program gets the whole value, and only its own output is curated', () => {
  expect(byProgram.wholeValue).toBe('8898')
  expect(spillOf(byProgram.printed)).toBe(numbers(2001))
  expect(byProgram.returned).toContain('src/a.c:3: error: no such type')
  expect(byProgram.returned).toMatch(/exitCode\W+3/)
  expect(byProgram.returned.length).toBeLessThanOrEqual(4000)
})

test('a skill that a program only passes on arrives whole', () => {
  expect(byProgram.skill.match(/Always follow this instruction/g)).toHaveLength(1000)
})

test('a read of a spill is left alone', () => {
  expect(got.readSpill).toContain('\n1000: 1000\n1001: 1001\n')
})

test('a read of a long log keeps its envelope, line numbers and footer', () => {
  expect(got.readLog).toMatch(/^<path>.*server\.log<\/path>\n<type>file<\/type>\n<content>\n\[funnel: .* \(use read with offset and limit\)\]\n/)
  expect(got.readLog).toMatch(/\n201: .*ERROR disk quota exceeded\n/)
  expect(got.readLog).toMatch(/\n\n\(.*\)\n<\/content>$/)
  expect(got.readLog.length).toBeLessThanOrEqual(4000)
  expect(got.viewLog).toMatch(/^Here's the content of .*\n\[funnel: .*view_range\)\]\n[^]*\n {3}201 {2}.*ERROR disk quota exceeded\n[^]*<\/NOTE>$/)
})

test('a source file that a program read and returned arrives with its text', () => {
  expect(byProgram.returnedRead).toContain('export function check0(value: number): void {')
  expect(byProgram.returnedRead).toContain('export function check103(value: number): void {')
})

test('each text block of a result starts a line', () => {
  expect(spillOf(got.blocks)).toBe(`Build 77\n${numbers(3000)}error: no such type\nstatus: failed`)
})

test("the editor's view of one huge line shows its beginning", () => {
  expect(got.viewOneLine).toMatch(/\n {5}1 {2}\["const needle0 .{5000,}\n?<response clipped>/)
})

test('edit works after a curated read', () => {
  expect(withAllNumbers(got.readLarge)).toMatch(/\[funnel: .*\n1: export function check0\(value: number\): void \{\n2: {3}if/)
  expect(readFileSync(join(workspace, 'server.log'), 'utf8')).toContain('inode quota')
  expect(readFileSync(join(workspace, 'large.ts'), 'utf8')).toContain('function renamed(')
})

test('a curated grep or glob leaves every entry in its spill, those past the host cap too', () => {
  expect(got.grep).toContain('\nFound 900 matches\n')
  expect(spillOf(got.grep).trimEnd().split('\n').map((row) => row.replace(/^.*?: /, '')).toSorted()).toEqual(hits.toSorted())
  expect(new Set(spillOf(got.glob).trimEnd().split('\n')).size).toBe(300)
})

test("an MCP tool's JSON arrives as its shape, with the item that reports an error", () => {
  expect(got.mcp).toMatch(/^\[funnel: JSON shape, not the complete value\. Full text: /)
  expect(got.mcp).toContain('Row 321')
  expect(JSON.parse(spillOf(got.mcp))).toHaveLength(600)
})

test('no spill stays behind unless the final result points at it', () => {
  expect(got.withdrawn).toBe('Withdrawn.')
  const pointers = Object.values(got).filter((view) => view.startsWith('[funnel: ')).map(pointerIn)
  expect(spillsIn(home)).toEqual(pointers.toSorted())
})
