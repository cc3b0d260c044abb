import { test } from 'vitest'
import { expectInManual } from '../../../../e2e/harness/manual.ts'
import { curated, lines } from '../curated.ts'

test('the manual shows the view of a search', async () => {
  const uses = (file) => lines(500, (n) => `src/${file}.js:${n}:  const lot${n} = weigh(crates[${n}])`)
  const hits = uses('cart') + uses('press').replace(/(?<=:201:).*/, 'export function weigh(crate) {')
  expectInManual('search', (await curated(hits, { command: 'grep -n weigh src/*' })).text)
})

test('the manual shows the view of JSON', async () => {
  const jobs = Array.from({ length: 5000 }, (_, at) => ({ id: at + 1, status: at === 3127 ? 'failed' : 'ok' }))
  expectInManual('json', (await curated(JSON.stringify({ jobs }), { command: 'cat jobs.json' })).text)
})
