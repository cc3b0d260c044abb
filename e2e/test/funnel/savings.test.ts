import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, call, pointerIn, scratchFolder } from '../../harness/index.ts'
import { build, EXTRA_TOOLS, runSteps } from './support.ts'

const figures = (line) => line.match(/\d[\d,]*/g).map((figure) => Number(figure.replaceAll(',', '')))

test('/funnel counts against what stock DSH sends, less what was read back, also after a restart and a clean-up', async () => {
  const log = Array.from({ length: 900 }, (_, n) => `2026-01-02T10:00:00Z INFO served request ${n}\n`).join('')
  const workspace = scratchFolder('workspace', { 'a.log': log })
  const work = { count: bash('seq 1 5001'), build: build('error: no'), read: call('read', { file_path: 'a.log' }) }
  const slash = call('slash', { line: '/funnel' })
  const options = { workspace, patch: EXTRA_TOOLS }
  const stock = (await runSteps(work, { ...options, plugins: [] })).got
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
  const row = (start) => figures(got.slash.split('\n').find((line) => line.startsWith(start)))
  const [results, stockChars, sentChars, saved] = row('bash')
  expect([results, sentChars, saved]).toEqual([2, got.count.length + got.build.length, stockChars - sentChars])
  // The host's cut can land a little under its cap.
  expect(Math.abs(stockChars - stock.count.length - stock.build.length)).toBeLessThan(200)
  expect(row('read').slice(0, 3)).toEqual([1, stock.read.length, got.read.length])
  const readBack = got.spill.length + got.range.length
  expect(got.early).toContain('Read back: 0 characters')
  expect(row('Read back')).toEqual([readBack, 2])
  expect(row('3 results shortened')[1]).toBe(saved + stock.read.length - got.read.length - readBack)
  expect(got.slash).toContain('Spill folder: 1.4 MiB')

  rmSync(join(run.home, '.dsh-funnel'), { recursive: true })
  const resumed = await runSteps({ slash }, { ...options, home: run.home, resume: run.sessionId })
  expect(resumed.got.slash).toBe(got.slash.replace('1.4 MiB', '0 B'))
})
