// What must work on every host that the manual names.
import { expect, test } from 'vitest'
import { bash, call, pointerIn, runDsh } from '../harness/index.ts'

test('a failed run is shortened, and a hidden line is read back, also in a fork', async () => {
  const { results, conversations } = await runDsh({
    plugins: ['funnel', 'context-proxy'],
    script: [bash("seq 1 3000; echo 'a.c:3: error: no such type'; seq 3001 6000; exit 2"), ({ results: [view] }) => call('context_slice', { citation: `${pointerIn(view)}:1500` })],
  })
  expect(results[0]).toMatch(/^\[funnel: [^]*\na\.c:3: error: no such type\n[^]*\[exit code: 2\]$/)
  expect(results[0]).not.toContain('\n1500\n')
  expect(results[1]).toMatch(/\W1500\W/)
  expect(conversations).toHaveLength(1)
})
