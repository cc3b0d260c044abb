import { beforeAll, expect, test } from 'vitest'
import { bash, call, runDsh, scratchFolder } from '../../harness/index.ts'
import { read } from './steps.ts'

const LINES = ['配置错误了', 'lift-off 🚀', 'a \x1b[31mred\x1b[0m herring', 'call foo(1', 'pass --frozen here']
const SEARCHES = [
  ['two Chinese characters', '错误', LINES[0]],
  ['an emoji', '🚀', LINES[1]],
  ['a phrase with colour codes inside it', 'a red herring', 'a red herring'],
  ['a pattern that does not parse', 'foo(', LINES[3]],
  ['a pattern that begins with a dash', '--frozen', LINES[4]],
]
let found

beforeAll(async () => {
  const brokenPhrase = 'keep the old format'
  const { results } = await runDsh({
    plugins: ['funnel', 'context-proxy'],
    task: 'Whatever you do, keep the\n  old format.',
    workspace: scratchFolder('workspace', { lines: `${LINES.join('\n')}\n` }),
    script: [
      bash('seq 1 2000; cat lines; seq 1 2000; exit 1'),
      ...[...SEARCHES, ...SEARCHES].map(([, pattern]) => call('context_grep', { pattern })),
      call('context_query', { text: brokenPhrase }),
      call('context_grep', { pattern: brokenPhrase }),
    ],
  })
  found = results.slice(1).map(read)
})

test.each(SEARCHES.map((search, index) => [...search, index]))('%s is one match in a spill, both times', (_, _pattern, text, index) => {
  const once = { total: 1, matches: [{ text, citation: expect.stringMatching(new RegExp(`/\\.dsh-funnel/.*:${2001 + index}$`)) }] }
  expect([found[index], found[index + SEARCHES.length]]).toMatchObject([once, once])
})

test('a phrase broken across lines in a message is found by both searches', () => {
  expect(found.at(-2)).toMatchObject({ total: 1, matches: [{ type: 'user/message', text: expect.stringContaining('keep the\n  old format') }] })
  expect(found.at(-1).raw).toMatch(/^\{"total":1\}\n.*\n1:Whatever you do, keep the\n2: {2}old format\.$/)
})
