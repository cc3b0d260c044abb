// Drives the real `dsh web` in Chromium. Set CHROMIUM to its path if it is not on PATH.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { type Browser, chromium, type Page } from 'playwright-core'
import { dshPlugin, gitUrl, type Plugin, REPO, scratchFolder, snapshotRepository } from '../harness/index.ts'

/** The last four keep Chromium from calling home. */
const FLAGS = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync']

export function launchChromium(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim()
  return chromium.launch({ executablePath, args: FLAGS })
}

/** A DSH home with the plugins installed as a user does it, from a git URL. */
export function homeFromGit(plugins: readonly Plugin[]): string {
  const [home, repository] = [scratchFolder('home'), snapshotRepository()]
  dshPlugin(home, 'web', ['add', ...plugins.map((plugin) => gitUrl(plugin, repository))])
  return home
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
  const page = await browser.newPage({ locale, colorScheme, viewport: { width, height } })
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
  await page.getByRole('button', { name: new RegExp(`^(?:View|查看) ?${title}$`) }).click()
}

/** The text of the line that the host's preview has gone to. It marks the line of plain text, and scrolls that of a log to the top. */
export function previewedLine(page: Page): Promise<string | undefined> {
  return page.evaluate(`(() => {
    const marked = document.querySelector('[data-textpreview-target]')
    if (marked) return marked.textContent.trimEnd()
    const body = [...document.querySelectorAll('[data-code-block-content]')].findLast((each) => each.checkVisibility())
    return [...(body?.querySelectorAll('pre .line') ?? [])].find((line) => line.offsetTop >= body.scrollTop - 2)?.textContent
  })()`)
}

/** For people to look at. Git ignores the folder. */
export async function screenshot(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: join(REPO, 'e2e/ui/screenshots', `${name}.png`), animations: 'disabled' })
}
