import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { type Host, host as chosenHost } from './host.ts'
import { missingSandbox } from './sandbox.ts'
import { REPO, scratchFolder, scratchRoot, sharedFolder } from './scratch.ts'

export type Plugin = 'funnel' | 'context-proxy'
export type Profile = 'headless' | 'web'

const FIRST_RELEASE = '56ca973'

/** Commands that call no model still get a loopback address, so that DSH never falls back to the public API. */
const NO_MODEL_URL = 'http://127.0.0.1:9'

export function dshEnvironment(home: string, modelUrl: string = NO_MODEL_URL, host: Host = chosenHost): NodeJS.ProcessEnv {
  // The host keeps its own spill and stream files in the temp folder and never removes them.
  const temp = join(scratchRoot(), 'tmp')
  mkdirSync(temp, { recursive: true })
  const inherited = Object.entries(process.env).filter(([name]) => !/^(DSH_(?!E2E)|DEEPSEEK_|VITEST|NODE_ENV$)/.test(name))
  return {
    ...Object.fromEntries(inherited),
    TMPDIR: temp,
    DSH_HOME: home,
    // A new hard link changes a file's ctime in every home that has it, and a running web host then reloads that part of its page.
    pnpm_config_package_import_method: 'copy',
    DEEPSEEK_API_KEY: 'scripted',
    DEEPSEEK_BASE_URL: modelUrl,
    DEEPSEEK_SEARCH_BASE_URL: modelUrl,
    DSH_TELEMETRY_DISABLED: '1',
    DSH_TELEMETRY_OTLP_URL: modelUrl,
    DSH_PRODUCT_ANALYTICS_OTLP_URL: modelUrl,
    ...(missingSandbox(host) && { DSH_PERMISSION_MODE: 'danger-full-access' }),
  }
}

/** Runs `dsh plugin --profile PROFILE ...args`. */
export function dshPlugin(home: string, profile: Profile, args: string[], host: Host = chosenHost): void {
  const [program, ...first] = host.command
  execFileSync(program, [...first, 'plugin', '--profile', profile, ...args], { cwd: home, env: dshEnvironment(home), stdio: 'pipe' })
}

/** What installs a plugin from a git repository of this layout. */
export function gitUrl(plugin: Plugin, repository: string = REPO): string {
  return `git+file://${repository}#path:/packages/${plugin}`
}

/** A git repository of the packages as they are built now, whether or not that is committed yet. */
export function snapshotRepository(): string {
  const folder = scratchFolder('checkout')
  for (const name of ['packages', 'package.json', 'pnpm-workspace.yaml', 'pnpm-lock.yaml']) {
    cpSync(join(REPO, name), join(folder, name), { recursive: true, filter: (path) => basename(path) !== 'node_modules' })
  }
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Snapshot']]) execFileSync('git', args, { cwd: folder, stdio: 'pipe' })
  return folder
}

/** The folder of a plugin as it was released in 0.1.0, taken from git's history. `dsh plugin add` installs it as `file:FOLDER`. */
export function releasedPlugin(plugin: Plugin): string {
  const folder = scratchFolder('released')
  execFileSync('tar', ['-x', '-C', folder], { input: execFileSync('git', ['archive', `${FIRST_RELEASE}:packages/${plugin}`], { cwd: REPO, maxBuffer: 2 ** 26 }) })
  return folder
}

/** The `pnpm pack` tarball of a plugin as it is built now. */
export function pack(plugin: Plugin): string {
  const name = `dsh-${plugin}.tgz`
  const packInto = (folder: string): unknown => execFileSync('pnpm', ['pack', '--out', join(folder, name)], { cwd: join(REPO, 'packages', plugin), stdio: 'pipe' })
  return join(sharedFolder(`pack-${plugin}`, packInto), name)
}

/** A new DSH home with the plugins installed. Each set of plugins is installed once, and copied after that. */
export function createHome(plugins: readonly Plugin[], profile: Profile = 'headless', host: Host = chosenHost): string {
  const home = scratchFolder('home')
  if (plugins.length === 0) return home
  const name = ['template', encodeURIComponent(host.name), profile, ...plugins].join('-')
  const template = sharedFolder(name, (folder) => dshPlugin(folder, profile, ['add', ...plugins.map(pack)], host))
  cpSync(template, home, { recursive: true, verbatimSymlinks: true })
  return home
}

/** The file in which a user configures plugins. DSH reloads it live. */
export function userPatchPath(home: string, profile: Profile = 'headless'): string {
  return join(home, 'profiles', profile, 'cordis.patch.yml')
}
