import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { lines } from './curated.ts'

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url))
const log = lines(3000, (n) => (n === 1200 ? 'a.c:3:1: error: 未知 type' : `Compiling unit ${n}`))
let cwd

beforeEach(() => void (cwd = mkdtempSync(join(tmpdir(), 'funnel cli '))))
afterEach(() => rmSync(cwd, { recursive: true }))

function run(args, input = '') {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { cwd, input, env: { ...process.env, TMPDIR: cwd, DSH_HOME: cwd } })
  return { status, bytes: stdout, stdout: String(stdout), stderr: String(stderr) }
}

const spillOf = (stdout) => readFileSync(/Full text: (.*) \(use/.exec(stdout)[1])

test('text within its threshold comes out byte for byte', () => {
  const input = Buffer.concat([Buffer.from(`\ufeff${'好'.repeat(3900)}\r\n`), Buffer.from([0xff, 0])])
  expect(run(['view', '--exit-code', '1'], input).bytes).toEqual(input)
  expect(run(['view'])).toMatchObject({ status: 0, stdout: '' })
  expect(readdirSync(cwd)).toEqual([])
})

test("a file's view points at a spill of every byte", () => {
  const input = Buffer.concat([Buffer.from(log), Buffer.from([0xff])])
  writeFileSync(join(cwd, 'out'), input)
  const { stdout } = run(['view', 'out'])
  expect(stdout).toContain('a.c:3:1: error: 未知 type')
  expect(spillOf(stdout).equals(input)).toBe(true)
})

test('--dialect says how to read the command, and which shell the notice advises', () => {
  const range = lines(400, (n) => `Compiling unit ${n}`)
  const view = (...flags) => run(['view', '--command', '$lines[1..400]', ...flags], range).stdout
  expect(view('--dialect', 'PowerShell')).toBe(range)
  expect(view('--dialect', 'bash')).toContain("(use sed -n 'A,Bp')]")
  expect(run(['view', '--dialect', 'pwsh'], log).stdout).toContain('(use Get-Content ')
  expect(run(['view', '--dialect', 'fish'])).toMatchObject({ status: 2, stderr: "dsh-funnel: --dialect takes bash or pwsh, not 'fish'\n" })
})

test('a log in UTF-16 gets a message that names the cause', () => {
  expect(run(['view'], Buffer.from(`\ufeff${log}`, 'utf16le')).stderr).toContain('is not UTF-8')
  expect(run(['view'], log).stderr).toBe('')
})

test('with --no-spill nothing is written, and all of stdout is within --max-chars', () => {
  const { stdout } = run(['view', '--no-spill', '--max-chars', '300', '--exit-code', '2'], log)
  expect(stdout).toMatch(/^\[funnel: .*not saved[^]*error: 未知 type[^]*\n$/)
  expect(stdout.length).toBeLessThanOrEqual(300)
  expect(readdirSync(cwd)).toEqual([])
})

test('the flags take effect as the config keys do', () => {
  const { stdout } = run(['view', '--no-spill', '--keep-head=1', '--keep-tail=0', '--keep-patterns', 'unit 77$', '--keep-patterns', 'unit 999$'], log)
  expect(stdout).toMatch(/unit 1\n[^]*unit 77\n[^]*unit 999\n/)
  expect(stdout).not.toContain('unit 2\n')
  expect(run(['view', '--command', 'make | tail -3000', '--document-max-chars', '99000'], log).stdout).toBe(log)
})

test('standard input too large to hold is spilled whole, and leaves no temporary file', () => {
  const input = log.repeat(170)
  expect(String(spillOf(run(['view'], input).stdout)) === input).toBe(true)
  expect(readdirSync(cwd)).toEqual(['.dsh-funnel'])
})

test('text that cannot be saved passes whole, with a warning', () => {
  writeFileSync(join(cwd, '.dsh-funnel'), '')
  expect(run(['view'], log)).toMatchObject({ status: 0, stdout: log, stderr: expect.stringContaining('cannot be saved') })
})

test('--explain names the kind, and a reason for each line', () => {
  const { stdout } = run(['view', '--no-spill', '--explain', '--exit-code', '1'], log)
  expect(stdout).toMatch(/^kind: log \(the command failed\)\n/)
  expect(stdout).toMatch(/^1200 \w.* \| a\.c:3:1: error/m)
  expect(run(['view', '--explain'], 'a few words\n').stdout).toMatch(/^kind: data .*\n.*passes whole\n$/)
})

test('--help and --version answer', () => {
  expect(run(['--help']).stdout).toContain('view')
  expect(run(['view', '--help']).stdout).toContain('--max-line-chars')
  expect(run(['--version']).stdout).toMatch(/^\d+\.\d+\.\d+\n$/)
})

test.each([
  [[], 'no command'],
  [['veiw'], "'veiw'"],
  [['view', '--max-char', '9'], '--max-char'],
  [['view', '--max-chars'], '--max-chars'],
  [['view', '--max-chars', '4k'], "'4k'"],
  [['view', '--max-chars', '10'], '--max-chars: must be at least'],
  [['view', '--keep-patterns', '('], '--keep-patterns'],
  [['view', 'a', 'b'], 'one file'],
  [['view', 'missing.log'], 'cannot read missing.log: no such file'],
  [['view', '.'], 'cannot read .'],
])('%j exits 2 with one line', (args, words) => {
  const { status, stdout, stderr } = run(args)
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
  expect(stderr).toMatch(/^dsh-funnel: .*\n$/)
  expect(stderr).toContain(words)
})

test("a budget that the spill's path alone would fill is refused", () => {
  const deep = join(cwd, 'x'.repeat(150))
  mkdirSync(deep)
  const { status, stderr } = spawnSync(process.execPath, [CLI, 'view', '--max-chars', '256', '--spill-dir', deep], { cwd, input: log, encoding: 'utf8' })
  expect([status, stderr]).toEqual([2, expect.stringContaining('no room')])
})

test('a closed pipe ends it quietly', async () => {
  const child = spawn(process.execPath, [CLI, 'view', '--max-chars', '9000000'], { cwd })
  child.stdout.destroy()
  child.stdin.end(log.repeat(20))
  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]])
})
