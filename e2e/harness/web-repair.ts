// The 0.2.1 wheel nests one package where another cannot import it, which leaves the web UI without workspaces.
// The repair copies both out of the executable and installs them in the profile. To copy them, DSH loads this file as a plugin.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'

const BUNDLED = '/snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/@deepseek-ai'

export const MISPLACED_PACKAGES = [
  'dsh-host-directory-picker-native/node_modules/@deepseek-ai/dsh-host-directory-picker',
  'dsh-web-app/node_modules/@deepseek-ai/dsh-api-workspace-controller',
]

export function apply(_ctx: unknown, { to }: { to: string }): void {
  for (const path of MISPLACED_PACKAGES) {
    const folder = join(to, basename(path))
    copy(join(BUNDLED, path), folder)
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, dependencies: {}, peerDependencies: {}, devDependencies: {} }))
  }
  process.exit(0)
}

/** `cpSync` cannot see into the executable. */
function copy(from: string, to: string): void {
  if (!statSync(from).isDirectory()) return writeFileSync(to, readFileSync(from))
  mkdirSync(to, { recursive: true })
  for (const name of readdirSync(from)) copy(join(from, name), join(to, name))
}
