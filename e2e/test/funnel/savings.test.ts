import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { estimateTokens } from '../../../packages/funnel/src/savings/tokens.ts'
import { bash, call, pointerIn, scratchFolder } from '../../harness/index.ts'
import { build, EXTRA_TOOLS, funnelConfig, runSteps } from './support.ts'

const figures = (line) => line.match(/\d[\d,]*/g).map((figure) => Number(figure.replaceAll(',', '')))
const tokensIn = (requests) => estimateTokens(requests.flatMap(({ messages }) => messages.map(({ content }) => content)).join('\n'))

test('/funnel counts against what stock DSH sends, less what was read back, also after a restart and a clean-up', async () => {
  const log = Array.from({ length: 900 }, (_, n) => `2026-01-02T10:00:00Z INFO served request ${n}\n`).join('')
  const workspace = scratchFolder('workspace', { 'a.log': log })
  const work = { count: bash('seq 1 5001'), build: build('error: no'), read: call('read', { file_path: 'a.log' }) }
  const slash = call('slash', { line: '/funnel' })
  const options = { workspace, patch: [...EXTRA_TOOLS, funnelConfig({ sourceMaxChars: 300 })] }
  const { got: stock, requests: stockRequests } = await runSteps(work, { workspace, patch: EXTRA_TOOLS, plugins: [] })
  const run = await runSteps(
    {
      ...work,
      early: slash,
      spill: ({ results }) => call('read', { file_path: pointerIn(results[0]), offset: 100, limit: 50 }),
      range: call('read', { file_path: './a.log', offset: 100, limit: 50 }),
      echo: ({ results }) => call('count', { lines: 0, tag: results[0] }),
      slash,
    },
    options,
  )

  const { got } = run
  const row = (start, report = got.slash) => figures(report.split('\n').find((line) => line.startsWith(start)))
  const [results, stockChars, sentChars, bashTokens] = row('bash')
  expect([results, sentChars]).toEqual([2, got.count.length + got.build.length])
  // The host's cut can land a little under its cap.
  expect(Math.abs(stockChars - stock.count.length - stock.build.length)).toBeLessThan(5)
  expect(row('read ').slice(0, 3)).toEqual([1, stock.read.length, got.read.length])
  expect(row('read-backs', got.early)).toEqual([0, 0, 0])
  const [readBacks, readBackChars, readBackTokens] = row('read-backs')
  expect([readBacks, readBackChars]).toEqual([2, got.spill.length + got.range.length])
  // Each figure is rounded to three digits.
  expect(row('3 results shortened')[1] / (bashTokens + row('read ')[3] - readBackTokens)).toBeCloseTo(1, 1)

  // Up to the first /funnel, both runs made the same four requests.
  const notSent = tokensIn(stockRequests) - tokensIn(run.requests.slice(0, 4))
  expect(Math.abs(row('3 results shortened', got.early)[1] / notSent - 1)).toBeLessThan(0.15)
  expect(got.slash).toContain('sourceMaxChars is below maxChars, so 4,000 is used instead.')
  expect(got.slash).toContain('Spill folder: 1.4 MiB')

  rmSync(join(run.home, '.dsh-funnel'), { recursive: true })
  const resumed = await runSteps({ slash }, { ...options, home: run.home, resume: run.sessionId })
  // The results have been in two more requests by now.
  const sizes = (report) => ['bash', 'read ', 'read-backs'].map((start) => row(start, report).slice(0, -1))
  expect(sizes(resumed.got.slash)).toEqual(sizes(got.slash))
  expect(row('Tokens are', resumed.got.slash)).toEqual([row('Tokens are')[0] + 2])
  expect(resumed.got.slash).toContain('Spill folder: 0 B')
})
