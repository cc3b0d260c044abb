import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { bash, call, createHome } from '../harness/index.ts'
import { screenshot, send } from './browser.ts'
import { startChat } from './chat.ts'

describe("before DSH 0.2 the browser halves do nothing, and the host's own cards stay", () => {
  let chat, view

  /** Expands a row of the conversation, and gives the text of its card. */
  async function open(name) {
    const row = chat.page.getByRole('button', { name })
    await row.click()
    return row.locator('..').innerText()
  }

  beforeAll(async () => {
    chat = await startChat(createHome(['funnel', 'context-proxy'], 'web'))
    ;[view] = await chat.turn(bash("seq -f 'unit %g ok' 1 3000; echo 'error: no such type'; exit 1"), call('context_grep', { pattern: 'unit 12[345]4 ' }))
  })
  afterAll(() => chat?.close())

  test('a shortened failing command shows as failed, with its exit code and the view', async () => {
    const card = await open(/^Failed Bash/)
    expect(card).toContain(view.split('\n', 1)[0])
    expect(card).toMatch(/exit code 1/i)
  })

  test('a context_grep card shows each match', async () => {
    const card = await open(/context_grep.*3 matches/)
    for (const line of [1234, 1244, 1254]) expect(card).toContain(`unit ${line} ok`)
    expect(card).not.toContain('"citation":')
  })

  test('/funnel answers, there is no tab, and the console has no error', async () => {
    await send(chat.page, '/funnel')
    expect(await open(/^funnel 1 result shortened/)).toMatch(new RegExp(`bash +1 +[\\d,]+ +${view.length.toLocaleString('en-US')} `))
    await screenshot(chat.page, 'old-host')
    expect(await chat.page.getByRole('tab', { name: 'Funnel' }).count()).toBe(0)
    expect(chat.errors()).toEqual([])
  })
})
