import { globSync, readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, call, createHome, dshPlugin, gitUrl, pack, REPO, runDsh, snapshotRepository } from '../harness/index.ts'

const PLUGINS = ['funnel', 'context-proxy']

test.each([
  ['git', () => ((folder) => PLUGINS.map((plugin) => gitUrl(plugin, folder)))(snapshotRepository())],
  ['tarball', () => PLUGINS.map(pack)],
])('a %s install works at once with no config, and removing it leaves stock DSH', async (_, specs) => {
  const home = createHome([])
  for (const spec of specs()) dshPlugin(home, 'headless', ['add', spec])
  const installed = await runDsh({ home, script: [bash('seq 1 2001'), call('context_grep', { pattern: '^1234$' })] })
  expect(installed.results[0]).toMatch(/^\[funnel: kept 40 of 2001 lines\. .*\(use context_grep, context_slice\)\]/)
  expect(JSON.parse(installed.results[1]).matches).toMatchObject([{ citation: expect.stringMatching(/^\.dsh-funnel\/.*:1234$/), text: '1234' }])

  dshPlugin(home, 'headless', ['remove', 'dsh-funnel', 'dsh-context-proxy'])
  const removed = await runDsh({ home, script: [bash('seq 1 2001')] })
  expect(removed.results[0]).toHaveLength(8898)
  expect(JSON.stringify(removed.requests[0].tools)).not.toContain('context_grep')
})

test('the bundles import nothing but Node, each other and ripgrep', () => {
  const bundles = globSync('packages/*/dist/*.js', { cwd: REPO }).map((path) => readFileSync(join(REPO, path), 'utf8'))
  const imported = bundles.flatMap((code) => [...code.matchAll(/(?:^import (?:.* from )?|^\} from |\bimport\(|\b__require\()"([^"\n]+)"/gm)].map(([, name]) => name))
  expect(new Set(imported.filter((name) => !isBuiltin(name) && !name.startsWith('./')))).toEqual(new Set(['@vscode/ripgrep']))
})
