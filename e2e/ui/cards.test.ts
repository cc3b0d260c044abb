import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { bash, call, createHome, insertPlugin, scratchFolder } from '../harness/index.ts'
import { removePlugin, screenshot, send, showCalls } from './browser.ts'
import { startChat } from './chat.ts'

const MARKUP = '<img src=x onerror=alert(1)> **bold** [a link](https://example.com)'
/** Past the host's own cap, so that it is spilled with or without funnel. */
const LOG = `seq -f 'step %g of the long build is fine' 1 700; echo '${MARKUP}'; seq -f 'step %g of the long build is fine' 702 1700`

const spillIn = (output) => /\/\S+(?:bash\.log|bash\.txt)/.exec(output)[0]

describe('the cards of the context tools', () => {
  const hold = join(scratchFolder('hold'), 'hold')
  let chat, spill

  /** The cards of the latest turn, opened. */
  async function cardsOf(...steps) {
    const all = chat.page.locator('.cpx-card')
    await showCalls(chat.page)
    const before = await all.count()
    await chat.turn(...steps)
    await showCalls(chat.page)
    const cards = (await all.all()).slice(before)
    expect(cards).toHaveLength(steps.length)
    for (const card of cards) await card.getByRole('button', { expanded: false }).click()
    return cards
  }
  const textsOf = (cards) => Promise.all(cards.map(async (card) => (await card.innerText()).replace(/\s+/g, ' ')))

  beforeAll(async () => {
    chat = await startChat(createHome(['funnel', 'context-proxy'], 'web'), { patch: [insertPlugin('hold', join(import.meta.dirname, 'fixtures/hold.mjs'), { file: hold })] })
    const [output] = await chat.turn(bash(LOG), { ...bash('true'), say: `Noted: ${MARKUP}` })
    spill = spillIn(output)
  })
  afterAll(() => chat?.close())

  test('a running call shows what it looks for', async () => {
    writeFileSync(hold, '')
    const turn = chat.turn([call('context_query', { text: 'task 1' }), call('context_grep', { pattern: 'step 9 ' }), call('context_slice', { citation: `${spill}:9` })])
    const running = chat.page.locator('.cpx-card[data-state=running]')
    await expect.poll(() => running.count(), { timeout: 30_000 }).toBe(3)
    expect(await running.allTextContents()).toEqual([/^Search history.*task 1.*Running/, /^Search output.*step 9.*Running/, /^Read back.*:9.*Running/].map((text) => expect.stringMatching(text)))
    await screenshot(chat.page, 'cards-running')
    rmSync(hold)
    await turn
    expect(await running.count()).toBe(0)
  })

  test('an empty result says so', async () => {
    const cards = await cardsOf(call('context_query', { text: 'zzyzx' }), call('context_grep', { pattern: 'zzyzx' }))
    for (const text of await textsOf(cards)) expect(text).toMatch(/zzyzx No matches (?:Question|Pattern) zzyzx Nothing was found\./)
  })

  test('a failed call shows its reason', async () => {
    const cards = await cardsOf(call('context_query', { from: 9, to: 2 }), call('context_grep', { pattern: 'x', path: '/no/such' }), call('context_slice', { citation: `${spill}:9000` }))
    const reasons = chat.results().slice(-3)
    for (const [index, text] of (await textsOf(cards)).entries()) expect(text.split(' Failed ')[1]).toContain(reasons[index].replace(/\s+/g, ' '))
  })

  test('a page says that there is more, and the next one that it follows', async () => {
    const cards = await cardsOf(
      call('context_query', { text: 'Do task', types: ['user/message'], limit: 2 }),
      call('context_slice', { citation: spill }),
      call('context_grep', { pattern: 'step \\d+00 ', path: spill, limit: 3 }),
      ({ results }) => call('context_grep', { pattern: 'step \\d+00 ', path: spill, limit: 3, cursor: /"next":"([^"]+)"/.exec(results.at(-1))[1] }),
    )
    const [query, slice, first, second] = await textsOf(cards)
    expect(query).toMatch(/2 of 5 matches .*Do task 1\..*next page/)
    expect(slice).toMatch(/\d+ lines, more follow .* 1 step 1 of the long build.*next page/)
    expect(first).toMatch(/3 of 17 matches .* 100 step 100 of .* 300 step 300 of .*There is a next page/)
    expect(second).toMatch(/next page 3 of 17 matches .* 400 step 400 of/)
    expect([query, slice, first].join()).not.toContain('"citation"')
  })

  test('HTML and Markdown show as text', async () => {
    const cards = await cardsOf(call('context_query', { text: 'Noted' }), call('context_grep', { pattern: 'onerror', path: spill }), call('context_slice', { citation: `${spill}:700-702` }))
    for (const text of await textsOf(cards)) expect(text).toContain(MARKUP)
    for (const card of cards) expect(await card.locator('img, a, strong').count()).toBe(0)
  })

  test('an opened card has the whole question, pattern, path and filters, and parts the groups of lines', async () => {
    const question = 'why did the nightly integration build of the invoicing service fail after the upgrade of its database driver'
    const [query, grep] = await cardsOf(
      call('context_query', { text: question, types: ['tool/call', 'tool/result'], tool: 'bash' }),
      call('context_grep', { pattern: 'step (512|513|640) ', path: spill, context: 1, caseSensitive: true }),
    )
    const argumentsOf = (card) => card.locator('dt, dd').allInnerTexts()
    expect(await argumentsOf(query)).toEqual(['Question', question, 'Event types', 'tool/call, tool/result', 'Tool', 'bash'])
    expect(await argumentsOf(grep)).toEqual(['Pattern', 'step (512|513|640) ', 'File', spill, 'Lines around', '1', 'Match case', 'yes'])
    expect(await grep.locator('hr + .cpx-number').allInnerTexts()).toEqual(['639'])
    await screenshot(chat.page, 'cards')
  })

  async function expectCitationsToOpen(path) {
    const [grep, slice] = await cardsOf(call('context_grep', { pattern: 'step (512|640) ', path, context: 1 }), call('context_slice', { citation: `${path}:300-302` }))
    for (const [link, line] of [[grep.getByRole('button', { name: '640', exact: true }), 640], [slice.locator('.cpx-citation'), 300]]) {
      await link.press('Enter')
      expect(await chat.page.getByRole('dialog').locator('[aria-current]').innerText()).toBe(`step ${line} of the long build is fine`)
      await chat.page.keyboard.press('Escape')
    }
    return grep
  }

  test('a citation opens the spill at its line, until the spill is gone', async () => {
    const grep = await expectCitationsToOpen(spill)
    rmSync(spill)
    await grep.locator('.cpx-citation').click()
    await chat.page.getByRole('dialog').getByText('This file has expired or was deleted.').waitFor()
    await chat.page.keyboard.press('Escape')
    await grep.getByText('Expired').waitFor()
    expect(await grep.locator('.dcx-link').count()).toBe(0)
  })

  test('a recap has a card of its own, and a Chinese card states the facts of a note but folds its advice away', async () => {
    await chat.turn(call('write', { file_path: 'notes.txt', content: 'notes' }), bash(LOG))
    await chat.turn()
    await send(chat.page, '/compact')
    await chat.page.getByText(/Compacted/i).first().waitFor()
    const [recap] = await cardsOf(call('context_query', { recap: true }))
    expect((await textsOf([recap]))[0]).toMatch(/^Recap \d+ items .*Your message Do task 1\. .*File written · \S*notes\.txt .*Saved output · bash: seq/)
    await screenshot(chat.page, 'cards-recap')

    await chat.turn(call('context_query', { text: 'qqyzx wwyzx' }))
    await chat.reopen({ locale: 'zh-CN', colorScheme: 'dark' })
    await showCalls(chat.page)
    const card = chat.page.locator('.cpx-card').last()
    await card.getByRole('button').click()
    expect((await card.innerText()).replaceAll('qqyzx wwyzx', '')).not.toMatch(/[a-z]/)
    await card.getByText('给模型的说明').press('Enter')
    expect(await card.innerText()).toContain(JSON.parse(chat.results().at(-1)).note)
    await screenshot(chat.page, 'cards-chinese')
    await chat.reopen()
  })

  test("once funnel is removed, its tab and links go, and the cards open the host's own spills", async () => {
    await removePlugin(chat.page, 'Funnel')
    const [output] = await chat.turn(bash(LOG))
    expect(output).not.toContain('[funnel:')
    await expectCitationsToOpen(spillIn(output))
    expect(await chat.page.locator('.cpx-line').last().evaluate((line) => getComputedStyle(line).whiteSpace)).toBe('pre-wrap')
    expect(await chat.page.getByRole('tab', { name: 'Funnel' }).or(chat.page.locator('.fnl-chip')).count()).toBe(0)
  })

  test('the console has no error', () => expect(chat.errors()).toEqual([]))
})
