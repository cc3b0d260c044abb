import { expect, test } from 'vitest'
import { Config } from '../src/config.ts'
import { settingsFor } from '../src/settings.ts'

const thresholds = (given, tool) => {
  const { maxChars, documentMaxChars, sourceMaxChars } = settingsFor(Config.parse(given), tool)
  return [maxChars, documentMaxChars, sourceMaxChars]
}

test('no config, an empty one and keys with nothing after them all give the defaults', () => {
  for (const given of [undefined, null, { maxChars: null, keepPatterns: null, tools: null }]) expect(Config.parse(given)).toEqual(Config.parse({}))
  expect(thresholds({ tools: { bash: null } }, 'bash')).toEqual([4000, 16_000, 32_000])
})

test('the other thresholds follow maxChars, and are never below it', () => {
  expect(thresholds({ maxChars: 1000 }, 'bash')).toEqual([1000, 4000, 8000])
  expect(thresholds({ documentMaxChars: 1000, sourceMaxChars: 50_000 }, 'bash')).toEqual([4000, 4000, 50_000])
})

test("a tool's own maxChars sets all three thresholds, unless the others are given too", () => {
  const config = { documentMaxChars: 20_000, tools: { web_fetch: { maxChars: 2000 }, read: { maxChars: 2000, sourceMaxChars: 9000 } } }
  expect(thresholds(config, 'web_fetch')).toEqual([2000, 2000, 2000])
  expect(thresholds(config, 'read')).toEqual([2000, 2000, 9000])
  expect(thresholds(config, 'bash')).toEqual([4000, 20_000, 32_000])
})

test('an exact name outranks a glob, in any order and letter case', () => {
  const config = Config.parse({ tools: { MCP__db__query: { enabled: true }, 'mcp__*': { enabled: false, keepHead: 1 } } })
  expect(settingsFor(config, 'mcp__db__query')).toMatchObject({ enabled: true, keepHead: 1 })
  expect(settingsFor(config, 'mcp__a/b')).toMatchObject({ enabled: false })
  expect(settingsFor(config, 'bash').enabled).toBeUndefined()
})

test('a lone pattern and empty rows are taken as people mean them', () => {
  expect(Config.parse({ keepPatterns: 'timeout' }).keepPatterns).toEqual(['timeout'])
  expect(Config.parse({ keepPatterns: ['timeout', null, ''] }).keepPatterns).toEqual(['timeout'])
})

test.each([
  [{ maxchars: 3000 }, 'maxchars'],
  [{ maxchars: null }, 'maxchars'],
  [{ maxChars: 255 }, 'maxChars'],
  [{ keepHead: -1 }, 'keepHead'],
  [{ keepPatterns: ['x'.repeat(501)] }, 'keepPatterns'],
  [{ tools: { bash: { spillMaxDays: 1 } } }, 'spillMaxDays'],
])('%j is refused by the name of its key', (given, key) => {
  expect(Config.safeParse(given).error.message).toContain(key)
})

test.each([
  ['terraform *', 'terraform plan -out ../plans/next', true],
  ['terraform *', 'cd infra && TF_LOG=1 Terraform  plan | tee log', true],
  ['terraform *', 'timeout 600 terraform plan', true],
  ['terraform *', 'sudo -u ops /opt/bin/terraform plan', true],
  ['terraform *', "bash -c 'cd infra && terraform plan' | tail", true],
  ['terraform *', 'Set-Location "C:\\infra\\"; $out = & "C:\\my tools\\terraform.exe" plan', true],
  ['sudo *', 'cd infra; sudo terraform plan', true],
  ['Get-Content *', 'gc a.log', true],
  ['./gradlew *', './gradlew test\n', true],
  ['{npm,pnpm} test*', 'pnpm test', true],
  ['terraform *', "echo 'run terraform plan'", false],
  ['terraform *', 'cat terraform plan', false],
])('the command glob %j against %j: %s', (glob, command, matches) => {
  expect(settingsFor(Config.parse({ commands: { [glob]: { enabled: false } } }), 'bash', { command }).enabled).toBe(matches ? false : undefined)
})

test("a command's override outranks its tool's", () => {
  const config = Config.parse({ commands: { 'make *': { maxChars: 9000 } }, tools: { bash: { maxChars: 2000, keepHead: 1 } } })
  expect(settingsFor(config, 'bash', { command: 'make all' })).toMatchObject({ maxChars: 9000, keepHead: 1 })
})
