// Takes the screenshots that people look at. With UPDATE_PICTURE=1, the first becomes docs/web.png.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { copySample, SAMPLE_TESTS } from '../demo/sample.ts'
import { bash, call, createHome, REPO, scratchFolder, scratchRoot } from '../harness/index.ts'
import { openPluginPage, previewedLine, screenshot, showCalls } from './browser.ts'
import { startChat } from './chat.ts'

const MIGRATION = "seq -f 'migrating invoice %g ... ok' 1 730; echo 'error: invoice 731 is due on 2000-02-29, which is no date'; exit 1"

const two = (number) => String(number).padStart(2, '0')
const request = (n) => `2026-03-02T10:${two(Math.floor(n / 60))}:${two(n % 60)}Z ${n === 431 ? 'ERROR POST /invoices 500 RangeError: no day 29 in February 2000' : `INFO GET /invoices/${1000 + n} 200 ${8 + (n % 7)}ms`}\n`
const invoice = (n) => ({ id: 1000 + n, customer: `Customer ${n % 40}`, issued: `2026-02-${two(1 + (n % 28))}`, cents: 1250 * (1 + (n % 9)), paid: n % 11 !== 0 })

describe('a session on the sample project', () => {
  let chat

  beforeAll(async () => {
    const workspace = copySample(join(scratchFolder('ui'), 'invoicing'))
    mkdirSync(join(workspace, 'var'))
    writeFileSync(join(workspace, 'var/server.log'), Array.from({ length: 640 }, (_, n) => request(n)).join(''))
    writeFileSync(join(workspace, 'var/invoices.json'), JSON.stringify(Array.from({ length: 200 }, (_, n) => invoice(n)), null, 2))
    writeFileSync(join(workspace, 'migrate.sh'), MIGRATION)
    chat = await startChat(createHome(['funnel', 'context-proxy'], 'web'), { workspace, patch: [{ id: 'dsh-funnel', config: { keepHead: 3, keepTail: 3 } }] })
    await chat.turn(bash('sh migrate.sh'), bash(SAMPLE_TESTS), call('context_grep', { pattern: 'invoice of (1996|2004|2008)-01' }))
    await chat.turn(call('read', { file_path: 'var/server.log' }), bash('cat var/invoices.json'))
    await chat.rename('Fix the leap-year bug')
  })
  afterAll(() => chat?.close())

  test("the tab lists the largest savings first, or the read-backs alone, and a read's gap opens the file", async () => {
    const { page } = chat
    const calls = () => page.locator('.fnl-call code').allInnerTexts()
    await page.getByRole('tab', { name: 'Funnel' }).click()
    await page.getByRole('tab', { name: 'Read-backs' }).click()
    expect(await calls()).toEqual(['invoice of (1996|2004|2008)-01'])
    await page.getByRole('tab', { name: 'Largest' }).click()
    expect(await calls()).toEqual([SAMPLE_TESTS, 'var/server.log', 'cat var/invoices.json', 'sh migrate.sh'])

    await page.getByRole('button', { name: /^var\/server\.log/ }).click()
    const gap = page.locator('button.fnl-gap').last()
    const first = Number(/\d+/.exec(await gap.innerText())[0])
    await gap.click()
    await expect.poll(() => previewedLine(page), { timeout: 30_000 }).toBe(request(first - 1).trimEnd())
  })

  test.each([
    ['en-US', 'light', 1280],
    ['zh-CN', 'dark', 1280],
    ['en-US', 'dark', 420],
    ['zh-CN', 'light', 420],
  ])('fits the page in %s, %s, %i px wide, with no string missing and no console error', async (locale, colorScheme, width) => {
    const name = `${locale}-${colorScheme}-${width}`
    await chat.reopen({ locale, colorScheme, height: 1040 })
    const { page } = chat
    async function check(part, selector) {
      await page.setViewportSize({ width, height: 1040 })
      await page.mouse.move(0, 0)
      await expect.poll(() => page.locator(selector).evaluateAll((all) => all.length > 0 && all.every((each) => each.scrollWidth <= each.clientWidth + 1))).toBe(true)
      expect((await page.locator(selector).allInnerTexts()).join()).not.toMatch(/\b(?:form|list|matches|view|sent|readBack)\.[a-z]|\.hint|\{(?:count|value)\}/)
      await screenshot(page, `${name}-${part}`)
      await page.setViewportSize({ width: 1280, height: 1040 })
    }

    await page.getByRole('tab', { name: /^(?:Funnel|漏斗)$/ }).click()
    await page.getByRole('button', { name: /^sh migrate/ }).click()
    await page.locator('button.fnl-gap').first().waitFor()
    await check('tab', '[data-funnel-tab]')
    expect(await page.locator('body').innerText()).not.toContain(scratchRoot())
    if (process.env.UPDATE_PICTURE && name === 'en-US-light-1280') copyFileSync(join(REPO, `e2e/ui/screenshots/${name}-tab.png`), join(REPO, 'docs/web.png'))

    await page.getByRole('tab', { name: /^(?:Chat|对话)$/ }).click()
    await showCalls(page)
    await page.locator('.cpx-card').getByRole('button').click()
    await check('chat', '.cpx-card, [data-funnel-links]')

    await openPluginPage(page, locale === 'en-US' ? 'Funnel' : '漏斗')
    await check('settings', '[data-plugin-config]')
    expect(chat.errors()).toEqual([])
  })
})
