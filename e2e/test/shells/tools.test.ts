// Every tool that runs a command is served as the usual shell is, and the advice that a notice gives can be followed in it.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { beforeAll, describe, expect, test } from 'vitest'
import { bash, call, createHome, host, insertPlugin, manualPages, pointerIn, scratchFolder } from '../../harness/index.ts'
import { funnelConfig, runSteps, spillsIn } from '../funnel/support.ts'
import { lacksPowerShell, POWERSHELL, POWERSHELL_ENV, pwsh } from './powershell.ts'
import { filesFor } from './project.ts'

const ERROR = "error: unknown type name 'ledger'"
const logs = Array.from({ length: 8 }, (_, job) => filesFor(job)['make.log']()['make.log'])
const linesOf = (job, first, last) => logs[job].split('\n').slice(first - 1, last).join('\n')
const workspaceWith = (files = {}) => scratchFolder("it's [a] 工作区", { ...Object.fromEntries(logs.map((text, job) => [`${job}.log`, text])), ...files })

const hostRow = (id, config) => ({ id, name: `@deepseek-ai/${id}`, config })
const terminalRows = (config) => ({ insert: [hostRow('dsh-terminal'), hostRow('dsh-terminal-bash', config)] })
/** DSH 0.2 comes without the terminal tools, and refuses their one published version as too old. */
const HAS_TERMINALS = !host.since('0.2.0')
const TERMINALS = HAS_TERMINALS ? [terminalRows(), insertPlugin('dsh-tool-terminal', fileURLToPath(import.meta.resolve('@deepseek-ai/dsh-tool-terminal')))] : []
const send = (text, more) => call('terminal_send', { sessionId: 'pty-1', text, ...more })
const outputOfJob = ({ results }) => call('job_output', { job_id: results.at(-1).split(' ').at(-1), wait: true })
const adviceIn = (view) => /\(use (.*)\)\]\n/.exec(view)[1]

describe('with bash', () => {
  let got

  beforeAll(async () => {
    const ops = (command) => call('ops_bash', { command })
    const steps = {
      ...(HAS_TERMINALS && {
        open: call('terminal_open', { type: 'shell' }),
        picked: send('sed -n 10,200p 0.log'),
        log: send('cat 1.log'),
        page: call('terminal_read', { sessionId: 'pty-1', offset: 100, count: 150 }),
        start: send('tail -n 150 2.log', { run_in_background: true }),
        job: outputOfJob,
      }),
      opsPicked: ops('sed -n 10,200p 3.log'),
      opsBuild: ops('cat 4.log; seq -f "Compiling unit%g v1.0.0" 9000; exit 2'),
      advised: ({ results }) => ops(`${adviceIn(results.at(-1)).replace('A,B', '16,699')} '${pointerIn(results.at(-1))}'`),
      quoted: bash("echo 'a << b' > note\nsed -n 10,200p 5.log"),
      wrapped: bash("timeout 600 bash -c 'tac 6.log'"),
    }
    const patch = [...TERMINALS, insertPlugin('ops', join(import.meta.dirname, 'ops-bash.mjs')), { id: 'tool-fs', disabled: true }, funnelConfig({ commands: { 'tac *': { enabled: false } } })]
    got = (await runSteps(steps, { workspace: workspaceWith(), patch })).got
  })

  test.runIf(HAS_TERMINALS)('lines that the model picks in a terminal pass whole', () => {
    expect(got.picked).toContain(linesOf(0, 10, 200))
    expect(got.page.match(/Compiling|error: /g)).toHaveLength(150)
    expect(got.job).toContain(linesOf(2, 751, 900))
  })

  test.runIf(HAS_TERMINALS)("a terminal's log is shortened, and its markers stay last", () => {
    expect(got.log).toMatch(/^\[funnel: [^]*\n\[wait: \w+\]\n\[session: running\]$/)
    expect(got.log).toContain(ERROR)
    expect(readFileSync(pointerIn(got.log), 'utf8')).not.toContain('[session: ')
  })

  test("another plugin's shell is understood, and what the host cut from its output is recovered", () => {
    expect(got.opsPicked).toBe(`${linesOf(3, 10, 200)}\n`)
    expect(got.opsBuild).toMatch(/^\[funnel: kept \d+ of 9900 lines[^]*\n\[exit code: 2\]$/)
    expect(got.opsBuild).toContain(ERROR)
  })

  test('the advised range of a spill passes whole, though it is longer than a document may be', () => {
    expect(got.advised).toBe(`${linesOf(4, 16, 699)}\n`)
  })

  test('a quoted << opens no here-document', () => {
    expect(got.quoted).toBe(`${linesOf(5, 10, 200)}\n`)
  })

  test('a command glob sees the program behind its wrappers', () => {
    expect(got.wrapped).toHaveLength(logs[6].length)
  })
})

describe.skipIf(lacksPowerShell("the tests of PowerShell's jobs, persistent shell, advice and command line"))('with PowerShell', () => {
  const odd = { 'progress.log': `50%\r100%\n${logs[6].replaceAll('Compiling', '编译')}`, 'line.txt': logs[7].replaceAll('\n', ' ') }
  const follow = (numbers) => ({ results }) => {
    const values = { ...numbers, PATH: `'${pointerIn(results.at(-1)).replaceAll("'", "''")}'` }
    return pwsh(adviceIn(results.at(-1)).replace(/\b(?:PATH|A|N)\b/g, (name) => values[name]))
  }
  let run, got

  beforeAll(async () => {
    const steps = {
      log: pwsh('Get-Content 0.log; exit 1'),
      advised: follow({ A: 15, N: 684 }),
      byIndex: ({ results }) => pwsh(`$p = '${pointerIn(results[0])}'; (gc $p)[700..880]`),
      progress: pwsh('/bin/cat progress.log; exit 1'),
      afterProgress: follow({ A: 100, N: 200 }),
      line: pwsh('Get-Content line.txt; exit 1'),
      characters: follow({ A: 5000, N: 20_000 }),
      start: pwsh('(Get-Content 1.log)[100..250]', { run_in_background: true }),
      job: outputOfJob,
    }
    const patch = [...POWERSHELL, ...['tool-fs', 'tool-str-replace-editor'].map((id) => ({ id, disabled: true }))]
    run = await runSteps(steps, { workspace: workspaceWith(odd), patch, env: POWERSHELL_ENV })
    got = run.got
  })

  test('each advised command gives the very lines or characters, and is not saved again', () => {
    expect(got.advised).toBe(`${linesOf(0, 16, 699)}\n`)
    expect(got.byIndex).toBe(`${linesOf(0, 701, 881)}\n`)
    expect(got.afterProgress).toBe(`${odd['progress.log'].split('\n').slice(100, 300).join('\n')}\n`)
    expect(got.characters).toBe(`${odd['line.txt'].slice(5000, 25_000)}\n`)
    expect(spillsIn(run.home)).toHaveLength(3)
  })

  test('lines that a job picks pass whole', () => {
    expect(got.job).toContain(linesOf(1, 101, 251))
  })

  test("the manual's example of the command line runs as written, after an install", () => {
    const [, script] = /^```powershell\n(\$[^]*?)^```$/m.exec(manualPages().get('docs/shells.md'))
    const env = { ...process.env, ...POWERSHELL_ENV, DSH_HOME: createHome(['funnel'], 'web') }
    const printed = execFileSync('pwsh', ['-NoProfile', '-Command', script], { cwd: scratchFolder('workspace'), env, encoding: 'utf8' })
    expect(printed).toMatch(/^\[funnel: .*\(use Get-Content [^]*\n4000\n[^]*in 1 spill of 1 session/)
  })

  // Before 0.2, PowerShell does not answer in the host's terminal outside Windows.
  test.runIf(host.since('0.2.0'))('in the persistent shell, a range of lines that an earlier command read passes whole', async () => {
    const patch = [{ id: 'tool-bash', disabled: true }, terminalRows({ shellDialect: 'pwsh' }), { insert: [hostRow('dsh-tool-pwsh-persistent')] }]
    const [read, range, log] = ['$lines = Get-Content 0.log', '$lines[100..250]', 'gc 1.log'].map((command) => call('pwsh', { command }))
    const { got: kept } = await runSteps({ read, range, log }, { workspace: workspaceWith(), patch, env: POWERSHELL_ENV })
    expect(kept.range).toContain(linesOf(0, 101, 251))
    expect(kept.log).toMatch(/^\[funnel: kept \d+ of \d+ lines\. The end is missing/)
  })
})
