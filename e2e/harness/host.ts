// Which DSH the tests, the demo and the benchmarks run. `DSH_HOST` takes a pinned version, or the command of any installed `dsh`.
import { execFileSync } from 'node:child_process'
import { existsSync, globSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

export const OLDEST_HOST = '0.1.0-rc.8'
export const MIDDLE_HOST = '0.1.5'
export const NEWEST_HOST = '0.2.1'

/** DSH's sandbox gives commands an empty `/tmp`. */
export function isHiddenBySandbox(path: string): boolean {
  return `${path}/`.startsWith('/tmp/')
}

const USER_CACHE = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
/** Homes and workspaces are made here, so it must be a place that commands can see. */
export const CACHE = join(isHiddenBySandbox(USER_CACHE) ? '/var/tmp' : USER_CACHE, 'dsh-context-tools')

/** DSH's makers publish these hosts as one executable each, in a Python wheel. */
const WHEELS: Record<string, string> = { [MIDDLE_HOST]: '0.1.5rc1', [NEWEST_HOST]: '0.2.1rc2' }

export interface Host {
  /** As `DSH_HOST` spells it. */
  name: string
  /** The program and its first arguments. */
  command: [string, ...string[]]
  /** Whether this host is `version` or later. A release candidate counts as its release. */
  since(version: string): boolean
}

export function hostNamed(name: string): Host {
  const wheel = WHEELS[name]
  const command: Host['command'] =
    name === OLDEST_HOST ? [process.execPath, resolve(import.meta.dirname, '../../node_modules/@deepseek-ai/dsh/lib/bin.js')] : [wheel ? fetchWheel(wheel) : name]
  const reported = wheel || name === OLDEST_HOST ? name : execFileSync(name, ['--version'], { encoding: 'utf8' })
  const release = /\d+\.\d+\.\d+/.exec(reported)![0]
  return { name, command, since: (version) => release.localeCompare(version, 'en', { numeric: true }) >= 0 }
}

export const host: Host = hostNamed(process.env.DSH_HOST || OLDEST_HOST)

/** Setups that differ only in our own plugins or fixtures. In a run on several hosts, an older host gets only the first. */
export function setups<Setup>(all: Setup[]): Setup[] {
  return process.env.DSH_E2E_FIRST_SETUP_ONLY ? all.slice(0, 1) : all
}

function fetchWheel(version: string): string {
  const folder = join(CACHE, `dsh-${version}`)
  if (!existsSync(folder)) {
    console.error(`Fetching DSH ${version} with pip, into ${folder}`)
    mkdirSync(CACHE, { recursive: true })
    const partial = mkdtempSync(`${folder}-`)
    try {
      execFileSync('python3', ['-m', 'pip', 'install', '--quiet', '--no-deps', '--target', partial, `deepseek-harness-runtime-bin==${version}`], { stdio: 'pipe' })
      renameSync(partial, folder)
    } finally {
      rmSync(partial, { recursive: true, force: true })
    }
  }
  return globSync(join(folder, 'deepseek_harness_runtime/runtime/deepseek-harness-sdk-runtime-*-{x64,arm64}'))[0]!
}
