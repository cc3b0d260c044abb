import { join } from 'node:path'
import { refusedKeys } from '@dsh-context/shared/dsh/config-status'
import { expect, test } from 'vitest'
import { Config } from '../src/config.ts'
import { configStatus } from '../src/host/config-status.ts'

const HOME = join(import.meta.dirname, 'no-such-home')
const services = (name) => ({ dshHomePath: () => HOME, sessions: { list: () => [{ header: { cwd: import.meta.dirname } }] } })[name]
const statusOf = (given) => configStatus(Config.parse(given), services)

test('a refused key is named by its whole path, and an expression that the host works out is not refused', () => {
  const written = { maxChars: { __jsExpr: '2 * 4000' }, keepHead: -1, tools: { bash: { maxChar: 1 } } }
  expect(refusedKeys(Config, written)).toEqual([{ key: 'keepHead', reason: expect.stringContaining('0') }, { key: 'tools.bash.maxChar' }])
  expect(refusedKeys(Config, null)).toEqual([])
})

test('a threshold is held against the maxChars of its own override, or else the general one', () => {
  const tools = { grep: { maxChars: 1000, documentMaxChars: 2000 }, read: { sourceMaxChars: 2000 } }
  expect(statusOf({ tools, documentMaxChars: 4000 }).unused).toEqual([{ key: 'tools.read.sourceMaxChars', why: 'belowMaxChars', detail: '4,000' }])
})

test('a spill folder need not exist, but no file may stand in its way in any open workspace', () => {
  expect(statusOf({})).toEqual({ spillFolder: join(HOME, '.dsh-funnel'), unused: [] })
  const spillDir = 'config-status.test.ts/spills'
  expect(statusOf({ spillDir })).toEqual({ spillFolder: spillDir, unused: [{ key: 'spillDir', why: 'notAFolder', detail: import.meta.filename }] })
})
