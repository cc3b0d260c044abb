import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { REPO, scratchFolder, scratchRoot } from './scratch.ts'

export type Plugin = 'funnel' | 'context-proxy'
export type Profile = 'headless' | 'web'

export const DSH_BIN = join(REPO, 'node_modules/@deepseek-ai/dsh/lib/bin.js')

/** Commands that call no model still get a loopback address, so that DSH never falls back to the public API. */
const NO_MODEL_URL = 'http://127.0.0.1:9'

export function dshEnvironment(home: string, modelUrl: string = NO_MODEL_URL): NodeJS.ProcessEnv {
  // The host keeps its own spill and stream files in the temp folder and never removes them.
  const temp = join(scratchRoot(), 'tmp')
  mkdirSync(temp, { recursive: true })
  const inherited = Object.entries(process.env).filter(([name]) => !/^(DSH_(?!E2E)|DEEPSEEK_|VITEST|NODE_ENV$)/.test(name))
  return {
    ...Object.fromEntries(inherited),
    TMPDIR: temp,
    DSH_HOME: home,
    DEEPSEEK_API_KEY: 'scripted',
    DEEPSEEK_BASE_URL: modelUrl,
    DEEPSEEK_SEARCH_BASE_URL: modelUrl,
  }
}

/** Runs `dsh plugin --profile PROFILE ...args`. */
export function dshPlugin(home: string, profile: Profile, ...args: string[]): void {
  const command = [DSH_BIN, 'plugin', '--profile', profile, ...args]
  execFileSync(process.execPath, command, { cwd: home, env: dshEnvironment(home), stdio: 'pipe' })
}

/** The `pnpm pack` tarball of a plugin as it is built now. */
export function pack(plugin: Plugin): string {
  const tarball = join(scratchFolder('pack'), `dsh-${plugin}.tgz`)
  execFileSync('pnpm', ['pack', '--out', tarball], { cwd: join(REPO, 'packages', plugin), stdio: 'pipe' })
  return tarball
}

/** A new DSH home with the plugins installed. Each set of plugins is installed once, and copied after that. */
export function createHome(plugins: readonly Plugin[], profile: Profile = 'headless'): string {
  const home = scratchFolder('home')
  if (plugins.length === 0) return home
  const template = join(scratchRoot(), ['template', profile, ...plugins].join('-'))
  if (!existsSync(template)) {
    const installed = scratchFolder('install')
    dshPlugin(installed, profile, 'add', ...plugins.map(pack))
    try {
      renameSync(installed, template)
    } catch (error) {
      // Another test worker may have finished the same install first.
      if (!existsSync(template)) throw error
    }
  }
  cpSync(template, home, { recursive: true, verbatimSymlinks: true })
  return home
}

/** The file in which a user configures plugins. DSH reloads it live. */
export function userPatchPath(home: string, profile: Profile = 'headless'): string {
  return join(home, 'profiles', profile, 'cordis.patch.yml')
}
