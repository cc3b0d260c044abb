import { execFileSync } from 'node:child_process'
import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { Config as ProxyConfig } from '../../packages/context-proxy/src/config.ts'
import { Config as FunnelConfig, settingsFor } from '../../packages/funnel/src/config.ts'
import { bash, createHome, REPO, runDsh, scratchFolder, userPatchPath } from '../harness/index.ts'

const page = (path) => readFileSync(join(REPO, path), 'utf8')
const blocks = (text, language) => [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, 'gm'))].map(([, code]) => code)
const configuration = page('docs/configuration.md')

/** The defaults in the first table under a heading. `4 × maxChars` is worked out. */
function documentedDefaults(heading) {
  const section = configuration.split(`\n## ${heading}\n`)[1].split('\n#')[0]
  const defaults = {}
  for (const [, key, factor, code] of section.matchAll(/^\| `(\w+)` \| (?:(\d+) × )?`(.+?)` \|/gm)) {
    defaults[key] = factor ? factor * defaults[code] : JSON.parse(code)
  }
  return defaults
}

const keysOf = (schema) => Object.keys(schema.out.shape).toSorted()

test('the configuration page has exactly the keys and defaults of the schemas', () => {
  expect(documentedDefaults('dsh-funnel')).toEqual(settingsFor(FunnelConfig.parse({})))
  expect(Object.keys(documentedDefaults('dsh-funnel')).toSorted()).toEqual(keysOf(FunnelConfig))
  expect(documentedDefaults('dsh-context-proxy')).toEqual(ProxyConfig.parse({}))
  expect(Object.keys(documentedDefaults('dsh-context-proxy')).toSorted()).toEqual(keysOf(ProxyConfig))
  const overrides = [.../An entry of `tools` takes ([^]*?)\n\n/.exec(configuration)[1].matchAll(/`(\w+)`/g)].map(([, key]) => key)
  expect(overrides.toSorted()).toEqual(keysOf(FunnelConfig.out.shape.tools.unwrap().valueType))
})

const examples = globSync(['*.md', 'docs/*.md', 'packages/*/*.md'], { cwd: REPO }).flatMap((path) => blocks(page(path), 'yaml'))

test.each([...new Set(examples)])('config example %# loads in the real host', async (yaml) => {
  const home = createHome(['funnel', 'context-proxy'])
  writeFileSync(userPatchPath(home), yaml)
  const { results } = await runDsh({ home, script: [bash('seq 1 2001')] })
  expect(results[0].startsWith('[funnel: ')).toBe(!parse(yaml)[0].disabled)
})

test("the command line's examples run as written, after an install", () => {
  const script = blocks(page('docs/command-line.md'), 'sh').join('')
  const env = { ...process.env, DSH_HOME: createHome(['funnel'], 'web') }
  const printed = execFileSync('sh', ['-ec', script], { cwd: scratchFolder('workspace'), env, encoding: 'utf8' })
  expect(printed).toMatch(/Full text: [^]*\n1234\n[^]*kind: log[^]*in 1 spill of 1 session[^]*Freed 23\.3 KiB/)
})
