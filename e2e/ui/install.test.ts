import { execFileSync } from 'node:child_process'
import { describe, expect, onTestFinished, test } from 'vitest'
import { bash, call, createHome, dshPlugin, gitUrl, pack, releasedPlugin, scratchFolder, snapshotRepository } from '../harness/index.ts'
import { lineIn, openPluginPage, openRow, screenshot, showCalls } from './browser.ts'
import { startChat } from './chat.ts'

const PLUGINS = ['funnel', 'context-proxy']
const WORK = [bash('seq 1 3000'), call('context_grep', { pattern: '^1234$' })]

async function chatIn(home) {
  const chat = await startChat(home)
  onTestFinished(chat.close)
  return chat
}

async function expectBrowserHalves(chat) {
  await chat.page.getByRole('button', { name: 'Full output seq 1 3000' }).waitFor()
  await showCalls(chat.page)
  await chat.page.getByRole('button', { name: /Search output.*1 match/ }).click()
  await chat.page.locator('.cpx-card').getByRole('button', { name: '1234', exact: true }).click()
  expect(await chat.page.getByRole('dialog').locator('[aria-current]').innerText()).toBe('1234')
  await chat.page.keyboard.press('Escape')

  const row = await openRow(chat.page, 'seq 1 3000')
  await chat.page.getByText('in 1 shortened result').waitFor()
  expect(await row.innerText()).toMatch(/in 2 requests\s+13,893 → [\d,]+ characters\s+−[\d,]+\s+tokens/)
  const gap = row.locator('[data-unfold=start]').first()
  const [first] = /\d+/.exec(await gap.innerText())
  await gap.click()
  expect(await lineIn(row, first).innerText()).toBe(first)
  expect(chat.errors()).toEqual([])
}

describe('installing', () => {
  test('from the Plugins page works, with a git URL', async () => {
    const chat = await chatIn(createHome([], 'web'))
    const { page } = chat
    const repository = snapshotRepository()
    await chat.turn()
    await page.getByRole('button', { name: 'Plugins' }).click()
    for (const plugin of PLUGINS) {
      await page.getByRole('button', { name: 'Add plugin', exact: true }).click()
      await page.getByRole('textbox', { name: 'Package name or address' }).fill(gitUrl(plugin, repository))
      await page.getByRole('button', { name: 'Install', exact: true }).click()
      await page.getByRole('button', { name: 'Enable now' }).click({ timeout: 60_000 })
      await page.getByRole('dialog').waitFor({ state: 'hidden' })
    }
    await screenshot(page, 'plugins')
    await chat.turn(...WORK)
    await expectBrowserHalves(chat)
  })

  test('the packed tarballs over 0.1.0 brings licences, icons and titles in both languages, and shows the sessions that 0.1.0 wrote', async () => {
    for (const plugin of PLUGINS) {
      const files = execFileSync('tar', ['-tzf', pack(plugin)], { encoding: 'utf8' }).split('\n')
      expect(files).toEqual(expect.arrayContaining(['LICENSE', 'dist/THIRD-PARTY.txt'].map((file) => `package/${file}`)))
    }
    const home = scratchFolder('home')
    dshPlugin(home, 'web', ['add', ...PLUGINS.map((plugin) => `file:${releasedPlugin(plugin)}`)])
    const chat = await chatIn(home)
    const [, found] = await chat.turn(...WORK)
    expect(JSON.parse(found).matches[0].citation).toMatch(/^\.dsh-funnel\//)
    await chat.restart(() => dshPlugin(home, 'web', ['add', ...PLUGINS.map(pack)]))
    await expectBrowserHalves(chat)
    for (const [locale, titles] of [['en-US', ['Funnel', 'Context Proxy']], ['zh-CN', ['漏斗', '上下文回查']]]) {
      await chat.reopen({ locale })
      for (const title of titles) {
        await openPluginPage(chat.page, title)
        await chat.page.locator('img[src^="data:image/svg+xml"]').first().waitFor()
      }
    }
  })
})
