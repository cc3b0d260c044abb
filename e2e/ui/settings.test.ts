import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { bash, call, insertPlugin, scratchFolder, userPatchPath } from '../harness/index.ts'
import { homeFromGit, openPluginPage, screenshot } from './browser.ts'
import { startChat } from './chat.ts'

const HAND_WRITTEN = { keepPatterns: ['^AUDIT '], tools: { web_fetch: { maxChars: 2000 } }, commands: { 'terraform *': { enabled: false } } }
/** About 2,500 characters. */
const failing = (name) => bash(`seq -f 'compiling ${name} %g ok' 1 120; echo 'error: no such type'; exit 1`)

describe('the settings forms', () => {
  const hold = join(scratchFolder('hold'), 'hold')
  let chat

  const field = (key) => chat.page.getByLabel(new RegExp(`· ${key}$`))
  const saveButton = () => chat.page.getByRole('button', { name: 'Save', exact: true })
  const saved = (id) => parse(readFileSync(userPatchPath(chat.home, 'web'), 'utf8')).find((row) => row.id === id)?.config

  async function save(id, config) {
    await saveButton().click()
    await expect.poll(() => saved(id), { timeout: 20_000 }).toEqual(config)
    await saveButton().waitFor()
  }

  beforeAll(async () => {
    const home = homeFromGit(['funnel', 'context-proxy'])
    writeFileSync(userPatchPath(home, 'web'), stringify([{ id: 'dsh-funnel', config: HAND_WRITTEN }]))
    chat = await startChat(home, { patch: [insertPlugin('hold', join(import.meta.dirname, 'fixtures/hold.mjs'), { file: hold })] })
  })
  afterAll(() => chat?.close())

  test('a bad value is refused with the reason', async () => {
    const [whole] = await chat.turn(failing('unit'))
    expect(whole).not.toContain('[funnel:')
    await openPluginPage(chat.page, 'Funnel')
    expect(await field('maxChars').inputValue()).toBe('4000')
    await chat.page.getByText(/Default: 4,000\. Enter a whole number, 256 or more\./).waitFor()
    for (const bad of ['255', '1500.5', 'many']) {
      await field('maxChars').fill(bad)
      await chat.page.getByText('Enter a whole number, 256 or more.', { exact: true }).waitFor()
      expect(await saveButton().isDisabled()).toBe(true)
    }
    await screenshot(chat.page, 'settings-refused')
  })

  test('a saved maxChars changes the next view, and hand-written keys stay', async () => {
    await field('maxChars').fill('1,500')
    await field('spillMaxBytes').fill('100')
    await save('dsh-funnel', { ...HAND_WRITTEN, maxChars: 1500, spillMaxBytes: 100 * 2 ** 20 })
    const [view] = await chat.turn(failing('module'))
    expect(view).toMatch(/^\[funnel: .* Full text: /)
    expect(view.length).toBeLessThanOrEqual(1500)
  })

  test('the switch turns spills off, and such a view is counted but has no link', async () => {
    await openPluginPage(chat.page, 'Funnel')
    await field('spill').click()
    await field('spillMaxBytes').fill('')
    await save('dsh-funnel', { ...HAND_WRITTEN, maxChars: 1500, spill: false })
    const [view] = await chat.turn(failing('crate'))
    expect(view).toContain('The rest was not saved')
    expect(await chat.page.locator('.fnl-chip').count()).toBe(1)
    await chat.page.getByRole('tab', { name: 'Funnel' }).click()
    await chat.page.getByText('in 2 shortened results').waitFor()
  })

  test('a call that runs during a save ends well, and an earlier cursor still works alone', async () => {
    async function saveDuringNextCall() {
      writeFileSync(hold, '')
      void (async () => {
        await openPluginPage(chat.page, 'Context Proxy')
        await field('maxResultChars').fill('700')
        await screenshot(chat.page, 'settings-proxy')
        await save('dsh-context-proxy', { maxResultChars: 700 })
        await chat.page.getByRole('treeitem', { name: /scripted title/ }).click()
      })().finally(() => rmSync(hold))
      return call('context_grep', { pattern: 'compiling unit' })
    }
    const [, during, next] = await chat.turn(call('context_grep', { pattern: 'compiling module', limit: 2 }), saveDuringNextCall, ({ results }) =>
      call('context_grep', { cursor: /"next":"([^"]+)"/.exec(results.at(-2))[1] }),
    )
    expect(during).toContain('compiling unit 1 ok')
    expect(during.length).toBeLessThanOrEqual(700)
    expect(next).toContain('compiling module 3 ok')
  })

  test('the console has no error', () => expect(chat.errors()).toEqual([]))
})
