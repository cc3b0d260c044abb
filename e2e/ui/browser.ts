// Drives the real `dsh web` in Chromium. Set CHROMIUM to its path if it is not on PATH.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { type Browser, chromium, type Locator, type Page } from 'playwright-core'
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

/** The line at which the host's preview has opened a file. */
export function previewedLine(page: Page, line: number): Locator {
  return page.locator(`[data-textpreview-target="${line}"]`)
}

/** For people to look at. Git ignores the folder. */
export async function screenshot(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: join(REPO, 'e2e/ui/screenshots', `${name}.png`), animations: 'disabled' })
}
