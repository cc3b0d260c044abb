import { execFileSync } from 'node:child_process'
import { cpSync, globSync, readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { basename, join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, call, createHome, dshPlugin, pack, REPO, runDsh, scratchFolder } from '../harness/index.ts'

const PLUGINS = ['funnel', 'context-proxy']

/** A git repository of the packages as they are built now, whether or not that is committed yet. */
function checkout() {
  const folder = scratchFolder('checkout')
  for (const name of ['packages', 'package.json', 'pnpm-workspace.yaml', 'pnpm-lock.yaml']) {
    cpSync(join(REPO, name), join(folder, name), { recursive: true, filter: (path) => basename(path) !== 'node_modules' })
  }
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Snapshot']]) execFileSync('git', args, { cwd: folder, stdio: 'pipe' })
  return folder
}

test.each([
  ['git', () => ((folder) => PLUGINS.map((plugin) => `git+file://${folder}#path:/packages/${plugin}`))(checkout())],
  ['tarball', () => PLUGINS.map(pack)],
])('a %s install works at once with no config, and removing it leaves stock DSH', async (_, specs) => {
  const home = createHome([])
  for (const spec of specs()) dshPlugin(home, 'headless', 'add', spec)
  const installed = await runDsh({ home, script: [bash('seq 1 2001'), call('context_grep', { pattern: '^1234$' })] })
  expect(installed.results[0]).toMatch(/^\[funnel: kept 40 of 2001 lines\. .*\(use context_grep, context_slice\)\]/)
  expect(JSON.parse(installed.results[1]).matches).toMatchObject([{ citation: expect.stringMatching(/^\.dsh-funnel\/.*:1234$/), text: '1234' }])

  dshPlugin(home, 'headless', 'remove', 'dsh-funnel', 'dsh-context-proxy')
  const removed = await runDsh({ home, script: [bash('seq 1 2001')] })
  expect(removed.results[0]).toHaveLength(8898)
  expect(JSON.stringify(removed.requests[0].tools)).not.toContain('context_grep')
})

test('the bundles import nothing but Node, each other and ripgrep', () => {
  const bundles = globSync('packages/*/dist/*.js', { cwd: REPO }).map((path) => readFileSync(join(REPO, path), 'utf8'))
  const imported = bundles.flatMap((code) => [...code.matchAll(/(?:^import (?:.* from )?|^\} from |\bimport\(|\b__require\()"([^"\n]+)"/gm)].map(([, name]) => name))
  expect(new Set(imported.filter((name) => !isBuiltin(name) && !name.startsWith('./')))).toEqual(new Set(['@vscode/ripgrep']))
})
