import { globSync, readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { REPO } from '../harness/index.ts'

test('the bundles import nothing but Node, each other and ripgrep', () => {
  const bundles = globSync('packages/*/dist/*.js', { cwd: REPO }).map((path) => readFileSync(join(REPO, path), 'utf8'))
  const imported = bundles.flatMap((code) => [...code.matchAll(/(?:^import (?:.* from )?|^\} from |\bimport\(|\b__require\()"([^"\n]+)"/gm)].map(([, name]) => name))
  expect(new Set(imported.filter((name) => !isBuiltin(name) && !name.startsWith('./')))).toEqual(new Set(['@vscode/ripgrep']))
})
