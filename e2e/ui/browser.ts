// Drives the real `dsh web` in Chromium. Set CHROMIUM to its path if it is not on PATH.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { type Browser, chromium, type Locator, type Page } from 'playwright-core'
import { REPO } from '../harness/index.ts'

/** The last four keep Chromium from calling home. */
const FLAGS = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync']

export function launchChromium(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim()
  return chromium.launch({ executablePath, args: FLAGS })
}

export interface PageOptions {
  locale?: 'en-US' | 'zh-CN'
  colorScheme?: 'light' | 'dark'
  width?: number
  height?: number
}

export interface DshPage {
  page: Page
  /** Console errors and uncaught exceptions. */
  errors: string[]
}

export async function openDsh(browser: Browser, url: string, { locale = 'en-US', colorScheme, width = 1280, height = 900 }: PageOptions = {}): Promise<DshPage> {
  const page = await browser.newPage({ locale, colorScheme, viewport: { width, height }, permissions: ['clipboard-read', 'clipboard-write'] })
  const errors: string[] = []
  page.on('console', (message) => void (message.type() === 'error' && errors.push(message.text())))
  page.on('pageerror', (error) => errors.push(String(error)))
  page.setDefaultTimeout(30_000)
  // On a machine with no network, the page would say "Disconnected".
  await page.addInitScript('Object.defineProperty(navigator, "onLine", { value: true })')
  await page.addLocatorHandler(page.getByRole('button', { name: /^(?:Continue|继续)$/ }), (welcome) => welcome.click())
  await page.goto(url)
  return { page, errors }
}

export async function send(page: Page, text: string): Promise<void> {
  await page.getByRole('textbox', { name: /Message|Describe what/ }).fill(text)
  await page.getByRole('button', { name: 'Send message' }).click()
}

/** Unfolds every finished turn down to its tool cards. */
export async function showCalls(page: Page): Promise<void> {
  for (const name of [/^(?:Completed in|用时|已完成)/, /^(?:Called|Ran|已调用|调用了|已运行|运行了|执行了)/]) {
    const folded = page.getByRole('button', { name, expanded: false })
    while ((await folded.count()) > 0) await folded.first().click()
  }
}

export async function openPluginPage(page: Page, title: string): Promise<void> {
  await page.getByRole('navigation').getByRole('button', { name: /^(?:Plugins|插件)$/ }).click()
  const back = page.getByRole('button', { name: /^(?:Back to plugins|返回插件)$/ })
  if (await back.isVisible()) await back.click()
  await page.getByRole('button', { name: new RegExp(`^(?:View|查看) ?${title}$`) }).click()
}

export function openTab(page: Page, name: 'Chat' | 'Funnel'): Promise<void> {
  return page.getByRole('tab', { name: name === 'Chat' ? /^(?:Chat|对话)$/ : /^(?:Funnel|漏斗)$/ }).click()
}

/** Opens the Funnel tab's latest row whose call has `subject` in it, and waits for its text. */
export async function openRow(page: Page, subject: string): Promise<Locator> {
  await openTab(page, 'Funnel')
  const row = page.locator('.fnl-list > li').filter({ has: page.locator('.fnl-call code', { hasText: subject }) }).first()
  if ((await row.locator('.dcx-text').count()) === 0) await row.locator('.fnl-row').click()
  await row.locator('.dcx-text > div').first().waitFor()
  return row
}

/** A line of a file, once it is unfolded or in the viewer. */
export function lineIn(place: Locator, number: number): Locator {
  return place.locator(`[data-line="${number}"]`)
}

/** Whether a person can see the start of an element, with nothing scrolled and nothing in front of it. */
export function isOnScreen(element: Locator): Promise<boolean> {
  return element.evaluate((each) => {
    const { left, top } = each.getBoundingClientRect()
    return each.contains(each.ownerDocument.elementFromPoint(left + 4, top + 4))
  })
}

/** Uninstalls a plugin from its own page. */
export async function removePlugin(page: Page, title: string): Promise<void> {
  await openPluginPage(page, title)
  await page.getByRole('button', { name: /^Uninstall/ }).click()
  await page.getByRole('dialog').getByRole('button', { name: /^Uninstall/ }).click()
  await page.getByRole('dialog').waitFor({ state: 'hidden' })
  await page.getByRole('button', { name: 'Add plugin', exact: true }).waitFor()
  await page.getByRole('button', { name: `View ${title}` }).waitFor({ state: 'hidden' })
}

/** For people to look at. Git ignores the folder. */
export async function screenshot(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: join(REPO, 'e2e/ui/screenshots', `${name}.png`), animations: 'disabled' })
}
