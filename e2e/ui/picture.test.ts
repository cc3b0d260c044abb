// Takes the screenshots that people look at. With UPDATE_PICTURE=1, it takes docs/web.png too.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { copySample, SAMPLE_TESTS } from '../demo/sample.ts'
import { bash, call, createHome, REPO, scratchFolder, scratchRoot } from '../harness/index.ts'
import { isOnScreen, openPluginPage, openRow, openTab, screenshot, showCalls } from './browser.ts'
import { startChat } from './chat.ts'

const MIGRATION = "seq -f 'migrating invoice %g ... ok' 1 730; echo 'error: invoice 731 is due on 2000-02-29, which is no date'; exit 1"

/** A string's key, or a placeholder that was not filled in. */
const MISSING_STRING = /\b(?:form|list|matches|view|saved|chars|requests|unfold|search|argument|note)\.[a-z]|\.hint|\{[a-z]\w*\}/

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
    await chat.turn(bash('sh migrate.sh'), bash(SAMPLE_TESTS), call('context_grep', { pattern: 'invoice of (1996|2004|2008)-01', context: 1 }), call('context_query', { text: 'why did the migration of the invoices stop before the end' }))
    await chat.turn(call('read', { file_path: 'var/server.log' }), bash('cat var/invoices.json'))
    await chat.rename('Fix the leap-year bug')
  })
  afterAll(() => chat?.close())

  test('the tab lists the largest savings first, or the read-backs alone', async () => {
    const { page } = chat
    const calls = () => page.locator('.fnl-call code').allInnerTexts()
    await page.getByRole('tab', { name: 'Funnel' }).click()
    await page.getByRole('tab', { name: 'Read-backs' }).click()
    expect((await calls()).toSorted()).toEqual(['invoice of (1996|2004|2008)-01', 'why did the migration of the invoices stop before the end'])
    await page.getByRole('tab', { name: 'Largest' }).click()
    const savings = (await page.locator('.fnl-list .fnl-change').allInnerTexts()).map((text) => Number(text.replace(/\D/g, '')))
    expect(savings).toHaveLength(4)
    expect(savings).toEqual(savings.toSorted((a, b) => b - a))
    expect((await calls())[0]).toBe(SAMPLE_TESTS)
  })

  test.each([
    ['en-US', 'light', 1280],
    ['zh-CN', 'dark', 1280],
    ['en-US', 'dark', 380],
    ['zh-CN', 'light', 380],
  ])('fits the page in %s, %s, %i px wide, with no string missing and no console error', async (locale, colorScheme, width) => {
    const name = `${locale}-${colorScheme}-${width}`
    await chat.reopen({ locale, colorScheme, height: 1040 })
    const { page } = chat
    async function check(part, selector, prepare = async () => {}) {
      await page.setViewportSize({ width, height: 1040 })
      await prepare()
      await page.mouse.move(0, 0)
      await expect.poll(() => page.locator(selector).evaluateAll((all) => all.length > 0 && all.every((each) => each.scrollWidth <= each.clientWidth + 1))).toBe(true)
      expect((await page.locator(selector).allInnerTexts()).join()).not.toMatch(MISSING_STRING)
      await screenshot(page, `${name}-${part}`)
      await page.setViewportSize({ width: 1280, height: 1040 })
    }

    const row = await openRow(page, 'sh migrate')
    await check('tab', '[data-funnel-tab], .dcx-text', async () => {
      await row.locator('[data-unfold=start]').first().press('Enter')
      await expect.poll(() => isOnScreen(row.locator('[data-line]').first())).toBe(true)
    })
    await check('summary', '.fnl-summary', () => page.locator('[data-funnel-tab]').evaluate((tab) => tab.scrollTo(0, 0)))
    expect(await page.locator('body').innerText()).not.toContain(scratchRoot())
    if (process.env.UPDATE_PICTURE && name === 'en-US-light-1280') {
      await page.setViewportSize({ width, height: 1440 })
      await page.evaluate('document.activeElement.blur()')
      await page.screenshot({ path: join(REPO, 'docs/web.png'), animations: 'disabled' })
    }

    await row.locator('.fnl-open').press('Enter')
    await check('viewer', '[role=dialog], [role=dialog] .dcx-text', async () => {
      await page.locator('[role=dialog] input:focus').waitFor()
      await page.keyboard.type('invoice 400')
      await expect.poll(() => isOnScreen(page.locator('[aria-current] mark'))).toBe(true)
    })
    await page.keyboard.press('Escape')

    await openTab(page, 'Chat')
    await showCalls(page)
    for (const card of await page.locator('.cpx-card').all()) await card.getByRole('button').press('Enter')
    await check('chat', '.cpx-card, [data-funnel-links]', () => page.locator('.cpx-card').first().scrollIntoViewIfNeeded())

    await openPluginPage(page, locale === 'en-US' ? 'Funnel' : '漏斗')
    await check('settings', '[data-plugin-config]')
    expect(chat.errors()).toEqual([])
  })
})
