import { spawnSync } from 'node:child_process'
import { type Call, call } from '../../harness/index.ts'

export const POWERSHELL_ENV = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' }

export const HAS_POWERSHELL: boolean = spawnSync('pwsh', ['-Version'], { env: { ...process.env, ...POWERSHELL_ENV } }).status === 0

/** Gives the agent the shell that it has on Windows, in place of bash. */
export const POWERSHELL = [
  ...['bash-sandbox', 'tool-bash'].map((id) => ({ id, disabled: true })),
  ...['pwsh-sandbox', 'tool-pwsh'].map((id) => ({ id, disabled: false })),
]

export function pwsh(command: string, more: object = {}): Call {
  return call('pwsh', { command, description: 'Run a command', ...more })
}

/** Whether to skip a file's tests. It says so, since vitest only counts them. */
export function lacksPowerShell(tests: string): boolean {
  if (!HAS_POWERSHELL) process.stderr.write(`Skipped ${tests}: PowerShell (pwsh) is not on PATH.\n`)
  return !HAS_POWERSHELL
}
