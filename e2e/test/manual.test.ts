import { execFileSync } from 'node:child_process'
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { Config as ProxyConfig } from '../../packages/context-proxy/src/config.ts'
import { Config as FunnelConfig } from '../../packages/funnel/src/config.ts'
import { settingsFor } from '../../packages/funnel/src/settings.ts'
import { copySample, SAMPLE_TESTS } from '../demo/sample.ts'
import { bash, createHome, expectInManual, manualPages, MIDDLE_HOST, NEWEST_HOST, OLDEST_HOST, REPO, runDsh, scratchFolder, userPatchPath } from '../harness/index.ts'
import { build } from './funnel/support.ts'

const pages = manualPages()
const blocks = (text, language) => [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, 'gm'))].map(([, code]) => code)
const configuration = pages.get('docs/configuration.md')

/** The defaults in the table under a heading. `4 × maxChars` is worked out, and an empty cell means none. */
function documentedDefaults(heading) {
  const section = configuration.split(`\n## ${heading}\n`)[1].split('\n#')[0]
  const defaults = {}
  for (const [, key, factor, code] of section.matchAll(/^\| `(\w+)` \| (?:(\d+) × )?(?:`(.+?)` )?\|/gm)) {
    defaults[key] = factor ? factor * defaults[code] : code && JSON.parse(code)
  }
  return defaults
}

const keysOf = (schema) => Object.keys(schema.def.out.shape).toSorted()

test('the configuration page has exactly the keys and defaults of the schemas', () => {
  expect(documentedDefaults('dsh-funnel')).toEqual(settingsFor(FunnelConfig.parse({})))
  expect(Object.keys(documentedDefaults('dsh-funnel')).toSorted()).toEqual(keysOf(FunnelConfig))
  expect(documentedDefaults('dsh-context-proxy')).toEqual(ProxyConfig.parse({}))
  expect(Object.keys(documentedDefaults('dsh-context-proxy')).toSorted()).toEqual(keysOf(ProxyConfig))
  const overrides = [.../An override takes ([^]*?)\n\n/.exec(configuration)[1].matchAll(/`(\w+)`/g)].map(([, key]) => key)
  expect(overrides.toSorted()).toEqual(keysOf(FunnelConfig.def.out.shape.tools.def.innerType.def.valueType))
})

test.each([...new Set([...pages.values()].flatMap((page) => blocks(page, 'yaml')))])('config example %# loads in the real host', async (yaml) => {
  const home = createHome(['funnel', 'context-proxy'])
  writeFileSync(userPatchPath(home), yaml)
  const { results, requests } = await runDsh({ home, script: [bash('seq 1 2001')] })
  expect(parse(yaml)).toBeInstanceOf(Array)
  expect(results[0]).toMatch(/^\[funnel: /)
  expect(JSON.stringify(requests[0].tools)).toContain('context_grep')
})

test("the command line's examples run as written, after an install", () => {
  const script = blocks(pages.get('docs/spills.md'), 'sh').join('')
  const env = { ...process.env, DSH_HOME: createHome(['funnel'], 'web') }
  const printed = execFileSync('sh', ['-ec', script], { cwd: scratchFolder('workspace'), env, encoding: 'utf8' })
  expect(printed).toMatch(/Full text: [^]*\n1234\n[^]*kind: log[^]*in 1 spill of 1 session[^]*Freed 23\.3 KiB/)
})

test('the views in the README and on the architecture page are what the model gets', async () => {
  const workspace = copySample(scratchFolder('app'))
  const script = [bash(SAMPLE_TESTS), build('src/a.c:12: error: unknown type name foo')]
  const { results } = await runDsh({ plugins: ['funnel', 'context-proxy'], workspace, script })
  // This view fills its room, so how many lines fit depends on the digits of its durations and the length of its folder.
  expectInManual('suite', results[0], workspace, /(?<=^\[funnel: kept )\d+/)
  expectInManual('build', results[1])
})

test('every view in the manual is named by a test', () => {
  const tests = globSync(['e2e/**/*.test.ts', 'packages/*/test/**/*.test.ts'], { cwd: REPO }).map((path) => readFileSync(join(REPO, path), 'utf8')).join('')
  for (const [path, page] of pages) {
    expect(blocks(page, '(?:text)?').filter((code) => /^\[funnel: |^\[… line|"citation"/m.test(code) && !code.includes('```')), path).toEqual([])
    for (const [, name] of page.matchAll(/^```text view=(\S+)$/gm)) expect(tests.includes(`expectInManual('${name}'`), name).toBe(true)
  }
})

test('every link in the manual leads to a file and a heading', () => {
  for (const [path, page] of pages) {
    for (const [link, file, anchor] of page.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)) {
      const target = file ? join(dirname(path), file) : path
      expect(existsSync(join(REPO, target)), `${path} ${link}`).toBe(true)
      const headings = [...(pages.get(target) ?? '').matchAll(/^#+ (.+)/gm)].map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-'))
      if (anchor) expect(headings, `${path} ${link}`).toContain(anchor)
    }
  }
})

test('the manual and the manifests name the hosts that are run', () => {
  const manifests = globSync('packages/{funnel,context-proxy}/package.json', { cwd: REPO }).map((path) => JSON.parse(readFileSync(join(REPO, path), 'utf8')))
  for (const page of ['README.md', 'README.zh.md', 'docs/architecture.md']) {
    for (const version of [OLDEST_HOST, MIDDLE_HOST, NEWEST_HOST]) expect(pages.get(page)).toContain(version)
  }
  // DSH enforces the range, so an upper bound would switch the plugins off on its next release.
  expect(manifests.map(({ engines }) => engines.dsh)).toEqual([`>=${OLDEST_HOST}`, `>=${OLDEST_HOST}`])
})
