import { expect, test } from 'vitest'
import { setUp } from './support/fixture.ts'
import { noticeFor } from './support/log.ts'

async function cardsOf({ host, log }, name, args) {
  const { text, isError } = await host.call(log, name, args)
  const tool = host.ctx.get('tools').get(name)
  return { call: tool.presentCall(args), result: tool.presentResult(args, { content: [{ type: 'text', text }], isError }) }
}

test('a search is a card of numbered lines by source, titled with its full count', async () => {
  const world = await setUp()
  world.log.bash(noticeFor(world.host.spill('ok\nerror a\nerror b\nerror c\n')))
  expect(await cardsOf(world, 'context_grep', { pattern: 'error', limit: 2 })).toMatchObject({
    call: { kind: 'search', title: 'Search earlier output for error' },
    result: {
      card: 'search',
      title: 'context_grep · error · 2 of 3 matches',
      files: [{ path: expect.stringMatching(/\.dsh-funnel.*\.log$/), matches: [{ lineNumber: 2, line: 'error a' }, { lineNumber: 3, line: 'error b' }] }],
    },
  })
})

test("a slice is a read card with the file's line numbers, or with a heading for each event", async () => {
  const world = await setUp()
  world.log.user('hello')
  const lines = await cardsOf(world, 'context_slice', { citation: `${world.host.spill('a\n\x1b[1mb\nc\n')}:2`, after: 1 })
  expect(lines.result).toMatchObject({ card: 'read', lines: [{ number: 2, text: 'b' }, { number: 3, text: 'c' }] })
  const event = await cardsOf(world, 'context_slice', { seq: 0 })
  expect(event.result.lines.map(({ text }) => text)).toEqual([expect.stringMatching(/session:\w+:0 \(user\/message, current\)/), 'hello'])
})

test('a result that 0.1.0 logged as JSON keeps its card', async () => {
  const { host } = await setUp()
  const content = [{ type: 'text', text: '{"matches":[{"citation":"a.log:7","text":"error"}],"total":1}' }]
  const card = host.ctx.get('tools').get('context_grep').presentResult({ pattern: 'error' }, { content, isError: false })
  expect(card.files).toEqual([{ path: 'a.log', matches: [{ lineNumber: 7, line: 'error' }] }])
})

test('a failed call keeps the plain card', async () => {
  expect(await cardsOf(await setUp(), 'context_grep', { limit: 0 })).toEqual({ call: undefined, result: undefined })
})
