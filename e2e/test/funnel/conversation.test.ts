import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PRUNED_MARK } from '@dsh-context/shared'
import { withAllNumbers } from '@dsh-context/shared/numbering'
import { beforeAll, expect, test } from 'vitest'
import { bash, call, EARLY_COMPACTION, expectInManual, host, PERSISTENT_SHELL, runDsh, scratchFolder } from '../../harness/index.ts'
import { runSteps, spillOf } from './support.ts'

const source = (name) => Array.from({ length: 100 }, (_, n) => `export function ${name}${n}(order: Order): number {\n  return order.total * rates.get('${name} ${n}')\n}\n`).join('')
const TESTS = `import { test } from 'node:test'
import { equal } from 'node:assert'
import { existsSync } from 'node:fs'
const edited = existsSync('edited')
const place = (n) => 'abcdefgh'[n % 8].repeat(3) + 'vwxyz'[n % 5]
for (let n = 0; n < 40; n++) test('ships to ' + place(n), () => equal(edited && n < 5, true, 'no route to ' + place(n)))
test('prints the label', () => equal(edited, false, 'the printer is offline'))
`
const FILES = { 'tax.ts': source('tax'), 'fee.ts': source('fee'), 'toll.ts': source('toll'), 'ship.test.mjs': TESTS, 'sub/ship.test.mjs': TESTS, 'sub/edited': '' }
const read = (file, range = {}) => call('read', { file_path: file, ...range })
const edit = (name, n) => call('edit', { file_path: `${name}.ts`, old_string: `rates.get('${name} ${n}')`, new_string: `rateOf(${n})` })
const TEST_COMMAND = 'node --test-reporter=spec ship.test.mjs'
const runTests = () => bash(TEST_COMMAND)
const isWhole = (result) => !result.includes('[funnel:') && withAllNumbers(result).includes('\n300: }\n')
const edits = (run, name) => readFileSync(join(run.workspace, `${name}.ts`), 'utf8').match(/rateOf\(\d+\)/g)

let run, got, resumed

beforeAll(async () => {
  const steps = {
    first: read('tax.ts'),
    again: read('tax.ts'),
    editAfterFold: edit('tax', 50),
    changed: read('tax.ts'),
    askedAgain: read('tax.ts'),
    editAfterAsking: edit('tax', 60),
    ranged: read('tax.ts', { offset: 1, limit: 400 }),
    rangedInShell: bash("sed -n '1,300p' tax.ts"),
    printed: bash('cat tax.ts'),
    write: call('write', { file_path: 'duty.ts', content: source('duty') }),
    written: read('duty.ts'),
    fee: read('fee.ts'),
    child: call('subagent', { description: 'Look', prompt: 'AS A CHILD', run_in_background: false }),
    failing: runTests(),
    fix: bash('touch edited'),
    rerun: runTests(),
    toll: read('toll.ts'),
  }
  run = await runSteps(steps, { workspace: scratchFolder('workspace', FILES), others: { 'AS A CHILD': [read('fee.ts'), edit('fee', 7), 'Seen.'] } })
  got = run.got
  const { home, workspace, sessionId } = run
  const hanging = (timeoutMs) => bash(`cat saved.log; [ -e woken ] || sleep 20; exit 1`, { timeoutMs })
  const later = {
    toll: read('toll.ts'),
    undo: bash('rm edited'),
    rerun: runTests(),
    otherWorkdir: bash(TEST_COMMAND, { workdir: 'sub' }),
    save: bash(`${TEST_COMMAND} > saved.log`),
    timedOut: hanging(500),
    wake: bash('touch woken'),
    afterTimeout: hanging(60_000),
    afterFullRun: hanging(60_000),
    ...(host.since('0.2.0') && { move: call('working_directory', { cd: 'sub' }), moved: runTests(), back: call('working_directory', { cd: '..' }) }),
    sameFolder: runTests(),
  }
  resumed = (await runSteps(later, { home, workspace, resume: sessionId })).got
})

test('a re-read of an unchanged file is short, and says where the text is', () => {
  expect(isWhole(got.first)).toBe(true)
  expect(got.again).toContain('\n[… lines 3-298: same as shown by your read of tax.ts, 1 step ago …]\n')
  expect(got.again.length).toBeLessThan(900)
})

test('a re-read after an edit shows the change with the lines around it', () => {
  expect(withAllNumbers(got.changed)).toContain('\n151: export function tax50(order: Order): number {\n152:   return order.total * rateOf(50)\n153: }\n')
  expect(got.changed.length).toBeLessThan(1200)
  expectInManual('repeat', got.changed, run.workspace)
})

test('a call that is repeated straight after a fold, and a ranged read, come whole', () => {
  expect([got.askedAgain, got.ranged].map(isWhole)).toEqual([true, true])
  expect(got.rangedInShell).toBe(readFileSync(join(run.workspace, 'tax.ts'), 'utf8'))
})

test("a shell's repeat is spilled whole", () => {
  expect(got.printed).toMatch(/^\[… lines 3-298: same as shown by your bash call “sed -n '1,300p' tax\.ts”, 1 step ago …\]$/m)
  expect(spillOf(got.printed)).toBe(got.rangedInShell)
})

test('text that the model wrote is a repeat too', () => {
  expect(got.written).toContain('same as you wrote in your write of duty.ts, 1 step ago')
})

test("a subagent is not referred to its parent's context", () => {
  expect(isWhole(run.conversations[1].results[0])).toBe(true)
})

test('edit works after a fold, after asking again and in a subagent', () => {
  expect(edits(run, 'tax')).toEqual(['rateOf(50)', 'rateOf(60)'])
  expect(edits(run, 'fee')).toEqual(['rateOf(7)'])
})

test('a rerun leads with the new failure, and counts the others', () => {
  expect(got.failing).not.toContain('since the last run')
  expect(got.rerun).toMatch(/^\[funnel: .*\n» since the last run of this command: 1 new failure, 35 still failing, 5 no longer reported\n» new, .*prints the label/)
  expect(got.rerun).toContain('the printer is offline')
  expect(got.rerun).toMatch(/no route to fffv\n/)
  expectInManual('rerun', got.rerun)
})

test('repeats and reruns are known after a resume', () => {
  expect(resumed.toll).toContain('same as shown by your read of toll.ts')
  expect(resumed.rerun).toContain('5 new failures, 35 still failing, 1 no longer reported')
})

test('a run is compared only with one that ran to its end, in the same folder', () => {
  const compared = Object.keys(resumed).filter((step) => resumed[step].includes('since the last run'))
  expect(compared).toEqual(['rerun', 'afterFullRun', 'sameFolder'])
  expect(resumed.sameFolder).toContain('0 new failures, 40 still failing')
})

test('in a persistent shell, a run is not compared with one from before a cd', async () => {
  const shell = (command) => call('bash', { command })
  // This shell returns only 16,000 characters, so the run is a short one.
  const script = 'for n in $(seq 1 120); do echo "--- FAIL: TestShips$n (0.00s)"; echo "    ship_test.go:$n: no route"; done; exit 1'
  const tests = shell('sh test.sh')
  const steps = { first: tests, second: tests, move: shell('cd sub'), moved: tests }
  const { results } = await runSteps(steps, { workspace: scratchFolder('workspace', { 'test.sh': script, 'sub/test.sh': script }), patch: PERSISTENT_SHELL })
  expect(results.map((result) => result.includes('since the last run'))).toEqual([false, true, false, false])
})

test('a file that compaction has pruned or summarized comes whole again, and can be edited', async () => {
  const fill = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`fill${n}`, bash(`seq ${n + 1}00000 ${n + 1}01500 | head -1500`)]))
  const steps = { first: read('tax.ts'), ...fill, again: read('tax.ts'), edit: edit('tax', 9) }
  const compacted = await runSteps(steps, { workspace: scratchFolder('workspace', FILES), patch: [EARLY_COMPACTION] })
  expect(JSON.stringify(compacted.requests.at(-3).messages)).not.toContain('function tax70(')
  expect(isWhole(compacted.got.again)).toBe(true)
  expect(edits(compacted, 'tax')).toEqual(['rateOf(9)'])
})

test('the request in which the model first reads a gap still has its source, also in the step that crosses the compaction threshold', async () => {
  // Each step re-reads the file and then adds 3,900 characters. A step in between keeps it from being the same call asked again.
  const script = Array.from({ length: 24 }, (_, n) => [[read('tax.ts'), bash(`seq ${n + 1}0000 ${n + 1}9999 | head -c 3900`)], bash('true')]).flat()
  const patch = [{ ...EARLY_COMPACTION, config: { thresholdRatio: 0.036, retainRatio: 0.002 } }]
  const { requests } = await runDsh({ plugins: ['funnel'], script, workspace: scratchFolder('workspace', FILES), patch })
  const sent = requests.map(({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content))
  const withNewGap = sent.filter((results) => results.at(-2)?.includes('same as shown by your read') && results.at(-1) !== '(no output)')
  expect(withNewGap.length).toBeGreaterThan(2)
  expect(sent.some((results) => results.some((text) => text.includes(PRUNED_MARK)))).toBe(true)
  expect(withNewGap.filter((results) => !results.some((text) => text.includes('function tax70(')))).toEqual([])
})
