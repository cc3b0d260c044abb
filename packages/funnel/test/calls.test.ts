import { expect, test } from 'vitest'
import { commandOf, isRangedReadback, isReadback } from '../src/host/call.ts'

const SPILL = '/home/me/my app/.dsh-funnel/3fa2b1c9/7d41e0a2-50000-bash.log'

test.each([
  [`sed -n '1,900p' '${SPILL}'`, true],
  [`grep -n -A 3 'a|b; <c' "${SPILL}" 2>&1 | sort | head -n 20`, true],
  ['cat .dsh-funnel/*/*.log', true],
  [`iconv -c -f GBK -t UTF-8 '${SPILL}' | sed -n '1,90p'`, true],
  [`cd /tmp && echo --- && tail -n +500 /data/spills/w0123abcd/3fa2b1c9/7d41e0a2-50000-bash.log`, true],
  [`f='${SPILL}'; LC_ALL=C jq .items "$f"`, true],
  ['grep -r needle ~/.dsh/.dsh-funnel', true],
  ['tail /tmp/dsh-subprocess-aB3/dsh-subprocess-7-1-0123456789ab-stdout.log', true],
  [`cat '${SPILL}'; ./deploy`, false],
  [`echo "$(./deploy '${SPILL}')"`, false],
  [`cat big.out; wc -l '${SPILL}'`, false],
  [`cat big.out '${SPILL}'`, false],
  [`cat < big.out; cat '${SPILL}'`, false],
  [`grep -r needle; cat '${SPILL}'`, false],
  [`grep -rn needle src | grep -vE 'node_modules|.dsh-funnel'`, false],
  ['grep -r needle . --exclude-dir .dsh-funnel', false],
  ['grep -rn .dsh-funnel', false],
  ['echo .dsh-funnel >> .dockerignore', false],
  ['cat .dsh-funnel/../build.log', false],
  ['cat build.log', false],
])('%s only reads spills: %s', (command, expected) => {
  expect(isReadback('bash', { command })).toBe(expected)
})

const ON_WINDOWS = String.raw`C:\Users\我 me\.dsh\.dsh-funnel\w0123abcd\3fa2b1c9\7d41e0a2-50000-pwsh.log`

test.each([
  [`(Get-Content '${ON_WINDOWS}')[100..250]`, 'range'],
  [`Get-Content -LiteralPath '${ON_WINDOWS}' -Encoding oem | Select-Object -Skip 5 -First 90`, 'range'],
  [`gc "${ON_WINDOWS}" -Raw | % Substring 100 9000`, 'range'],
  [`$p = '${ON_WINDOWS}'; $l = gc $p; for ($i = 9; $i -lt 99; $i++) { "$($i + 1): $($l[$i])" }`, 'range'],
  [String.raw`gc (Join-Path $env:USERPROFILE '.dsh\.dsh-funnel\w0123abcd\*\*.log') -Tail 150 | ForEach-Object { $_ }`, 'range'],
  [`Write-Output '== hits'; sls -Path '${ON_WINDOWS}' -Pattern error, fail -Context 2,2 | ft -Wrap`, 'more'],
  [`[IO.File]::ReadAllText('${ON_WINDOWS}')`, 'more'],
  [`gc '${ON_WINDOWS}', big.out`, 'no'],
  [`gc '${ON_WINDOWS}' -Tail 5; ./deploy.ps1`, 'no'],
  [`gc '${ON_WINDOWS}' -Tail 5; $earlier`, 'no'],
  [`gc '${ON_WINDOWS}' -Tail 5; $earlier[1..900]`, 'no'],
  [`gc '${ON_WINDOWS}' -Tail 5; [Net.WebClient]::new().DownloadString($url)`, 'no'],
  [`"$(./deploy '${ON_WINDOWS}')"`, 'no'],
  ['gci -r | sls .dsh-funnel', 'no'],
])('in PowerShell, %s reads back: %s', (command, expected) => {
  expect([isReadback('pwsh', { command }), isRangedReadback('pwsh', { command })]).toEqual([expected !== 'no', expected === 'range'])
})

test.each([
  ['bash', { command: 'cat a' }, 'bash'],
  ['pwsh', { command: 'cat a' }, 'pwsh'],
  ['ops_bash', { command: 'cat a' }, 'bash'],
  ['mcp__win__PowerShell', { cmd: 'cat a' }, 'pwsh'],
  ['execute_command', { command: 'gc a | select -f 9' }, 'pwsh'],
  ['terminal_send', { text: "sed -n 1,9p a | grep '; Get-Item'" }, 'bash'],
  ['terminal_send', { text: '(cat a)[1..9]' }, 'pwsh'],
  ['terminal_send', { text: 'cd "C:\\app\\"; npm test' }, 'pwsh'],
  ['str_replace_editor', { command: 'view' }, undefined],
  ['mcp__redis__publish', { command: 'GET a' }, undefined],
])('%s with %j runs a command of the shell %s', (tool, args, dialect) => {
  expect(commandOf(tool, args)?.dialect).toBe(dialect)
})

test("a job's command is its label", () => {
  expect(commandOf('job_output', {}, { job: { kind: 'pwsh', label: 'cat a' } })).toEqual({ command: 'cat a', dialect: 'pwsh' })
  expect(commandOf('job_output', {}, { job: { kind: 'pty-send', label: 'pty-1: cat a' } })).toEqual({ command: 'cat a', dialect: 'bash' })
})
