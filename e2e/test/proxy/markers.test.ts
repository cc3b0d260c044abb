import { readFileSync } from 'node:fs'
import { capOn, HOST_CUT_LINE, hostFileKindOf, hostFilesNamedIn, SEARCH_CUT } from '@dsh-context/shared'
import { expect, test } from 'vitest'
import { bash, call, runDsh, scratchFolder } from '../../harness/index.ts'

test("the stock host's own words for each cut are the ones that we look for", async () => {
  const script = [
    bash('seq 100000'),
    call('grep', { pattern: 'hit', path: 'hits.txt' }),
    bash('seq 300000', { run_in_background: true }),
    ({ results }) => call('job_output', { job_id: results.at(-1).split(' ').at(-1), wait: true }),
  ]
  const { results: [stream, search, , job] } = await runDsh({ script, workspace: scratchFolder('workspace', { 'hits.txt': 'hit\n'.repeat(400) }) })
  for (const result of [stream, job]) {
    expect(hostFilesNamedIn(result).map(hostFileKindOf)).toEqual(['host-stream', 'host-spill'])
    expect(result.split('\n').filter((line) => !/^\d*$|^\[status: /.test(line) && !HOST_CUT_LINE.test(line))).toEqual([])
    const { file, wasCutFrom } = capOn(result)
    const whole = readFileSync(file, 'utf8')
    expect([wasCutFrom(whole), wasCutFrom(whole.replaceAll('999', '***'))]).toEqual([true, false])
  }
  expect(search).toMatch(SEARCH_CUT)
  expect(hostFilesNamedIn(search).map(hostFileKindOf)).toEqual(['host-spill'])
})
