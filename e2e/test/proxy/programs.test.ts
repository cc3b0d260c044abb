import { beforeAll, expect, test } from 'vitest'
import { PROGRAMS_ONLY } from '../../harness/index.ts'
import { play, program, text } from './steps.ts'

/** Uses only what the manual of 0.1.0 says. */
const FROM_THE_FIRST_MANUAL = `
  const found = await tools.context_grep({ pattern: 'unit 500[01] ok', context: 1 })
  const { items } = await tools.context_slice({ citation: found.matches[0].citation, before: 1, after: 2 })
  const said = await tools.context_query({ text: 'billing tables', types: ['user/message'] })
  const event = await tools.context_slice({ citation: said.matches[0].citation })
  const inEvent = await tools.context_grep({ pattern: 'billing t.bles' })
  const paged = []
  for (let page = { next: undefined }, first = true; first || page.next; first = false) {
    page = await tools.context_grep({ pattern: 'unit 7\\\\d\\\\d ok', limit: 30, ...(page.next && { cursor: page.next }) })
    paged.push(...page.matches.map((match) => match.text))
  }
  return { found, items, said, event, inEvent, paged }`

let seen, prompt
beforeAll(async () => {
  const search = program("return (await tools.context_grep({ pattern: 'quiet42|unit 5000 ok' })).matches.map((match) => match.text)")
  const run = await play({ plugins: ['funnel', 'context-proxy'], env: PROGRAMS_ONLY, task: 'Build it.\nLeave the "billing tables" alone.' }, function* () {
    yield program("for (const command of [`seq -f 'compiling unit %g ok' 20000`, 'echo quiet$((6*7))']) await tools.bash({ command, description: 'Run' })")
    const searches = [yield* text(search), yield* text(search)]
    yield program("return tools.bash({ command: 'echo first; echo value$((6*7))', description: 'Run' })")
    const returned = yield* text(program("return [await tools.context_grep({ pattern: 'value42' }), await tools.context_query({ text: 'value42' })]"))
    return { searches, returned, values: yield* text(program(FROM_THE_FIRST_MANUAL)) }
  })
  seen = run.seen
  prompt = run.requests[0].messages[0].content
})

test('a search finds output that a program never printed, and neither itself nor an earlier search', () => {
  for (const result of seen.searches) expect(JSON.parse(result).toSorted()).toEqual(['compiling unit 5000 ok', 'quiet42'])
})

test('output that a program returns as JSON is one match', () => {
  expect(JSON.parse(seen.returned)).toMatchObject(Array.from({ length: 2 }, () => ({ total: 1, matches: [{ type: 'tool/code-dispatch' }] })))
})

test('the tools are typed', () => {
  for (const typed of [/context_grep: \{[^}]*pattern: string/, /context_query: \{\s*matches: \(?\{\s*citation: string/, /context_slice: \{\s*items: /]) {
    expect(prompt).toMatch(typed)
  }
})

test('a program written from the first manual gets the values that it promised', () => {
  const { found, items, said, event, inEvent, paged } = JSON.parse(seen.values)
  const unit = (n) => `compiling unit ${n} ok`
  const path = found.matches[0].citation.replace(/:5000$/, '')
  const match = (n) => ({ citation: `${path}:${n}`, text: unit(n), before: [unit(n - 1)], after: [unit(n + 1)] })
  expect(found).toMatchObject({ total: 2, matches: [match(5000), match(5001)] })
  expect(items).toMatchObject([
    { citation: `${path}:4999`, text: unit(4999) },
    { citation: `${path}:5000`, text: unit(5000) },
    { citation: `${path}:5001-5002`, text: `${unit(5001)}\n${unit(5002)}` },
  ])
  const message = { citation: expect.stringMatching(/^session:\w+:\d+$/), seq: said.matches[0].seq, type: 'user/message', surface: 'current' }
  expect([said.matches, event.items]).toMatchObject(Array.from({ length: 2 }, () => [{ ...message, text: 'Build it.\nLeave the "billing tables" alone.' }]))
  expect(inEvent.matches).toMatchObject([{ citation: said.matches[0].citation, type: 'user/message', line: 2, text: 'Leave the "billing tables" alone.' }])
  expect(paged).toEqual(Array.from({ length: 100 }, (_, n) => unit(700 + n)))
})
