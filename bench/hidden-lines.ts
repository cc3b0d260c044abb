// How long the web UI takes from a click to the first hidden line, for the logs and files that are hardest to open.
import type { Locator, Page } from 'playwright-core'
import { bash, call, createHome, hostNamed, NEWEST_HOST, pointerIn, scratchFolder, startModel, startWeb } from '../e2e/harness/index.ts'
import { launchChromium, openDsh, openRow, openTab, showCalls } from '../e2e/ui/browser.ts'

const FAR_LINE = 1_000_000
const ROUNDS = 3

const linesOf = (count: number, line: (number: number) => string): string => `${Array.from({ length: count }, (_, at) => line(at + 1)).join('\n')}\n`
/** A build whose one error is on line `errorAt`, so that a gap follows it. */
const build = (count: number, errorAt: number, suffix: string): string => linesOf(count, (n) => (n === errorAt ? 'error: no such type' : `compiling unit ${n} ok${suffix}`))
const LOGS = {
  'progress.log': linesOf(300, (n) => `Receiving objects: ${n}/300`).replaceAll('\n', '\r') + build(1600, 806, ''),
  'nul.log': build(1600, 800, ' \0'),
  'latin1.log': Buffer.from(build(1600, 800, ' é'), 'latin1'),
  'wide.log': build(5000, 2500, ' x'.repeat(260)),
  'colour-1.4MB.log': build(50_000, 40_001, '\x1b[0m'),
  '60MB-middle.log': build(2 * FAR_LINE + 300_000, FAR_LINE - 1, '.'),
  '60MB-end.log': build(FAR_LINE + 1000, FAR_LINE - 1, '.'.repeat(35)),
  // The host will not look for a line in this one, so all of it has to be fetched.
  '60MB-not-utf8.log': Buffer.from(`é${build(FAR_LINE + 1000, FAR_LINE - 1, '.'.repeat(35))}`, 'latin1'),
}
const READS = {
  'table.csv': linesOf(1800, (n) => `${n},customer ${n % 40},${n * 7}`),
  'notes.md': linesOf(1500, (n) => (n % 30 === 1 ? `## Part ${n}` : `Sentence ${n} of these long notes.`)),
  'page.html': linesOf(1500, (n) => `<p class="row">Paragraph ${n} of the page</p>`),
}

/** From a click on `start` to the frame that shows `goal`. What matches `next` is clicked as soon as it appears, faster than a person could. */
function clickMs(start: Locator, goal: string, next: string = ':not(*)'): Promise<number> {
  return start.evaluate(
    async (element, selectors) => {
      const page = element.ownerDocument
      const started = performance.now()
      let second
      for (element.click(); !page.querySelector(selectors.goal); await new Promise((resolve) => setTimeout(resolve))) {
        if (!second) (second = [...page.querySelectorAll(selectors.next)].at(-1))?.click()
      }
      await new Promise((resolve) => page.defaultView.requestAnimationFrame(() => setTimeout(resolve)))
      return performance.now() - started
    },
    { goal, next },
  )
}

/** The clock starts with the click that opens the row, so nothing has been fetched before it. */
async function gapMs(page: Page, name: string): Promise<[gap: string, ms: number]> {
  await openTab(page, 'Funnel')
  const row = page.locator('.fnl-row', { hasText: name })
  const ms = await clickMs(row, '[data-line]', '[data-unfold=start]')
  const lines = (await openRow(page, name)).locator('[data-line]')
  if ((await lines.count()) > 20) throw new Error('the page holds more than was unfolded')
  const line = await lines.first().getAttribute('data-line')
  await row.click()
  return [`a gap at line ${line} of ${name}`, ms]
}

async function citationMs(page: Page): Promise<number> {
  const ms = await clickMs(page.locator('.cpx-citation'), `[data-line="${FAR_LINE}"]`)
  await page.keyboard.press('Escape')
  return ms
}

async function searchMs(page: Page): Promise<number> {
  await page.locator('.cpx-citation').click()
  await page.getByRole('dialog').locator('[data-unfold=start]').nth(1).waitFor()
  const started = performance.now()
  await page.getByRole('searchbox').fill('no such type')
  await page.getByText('1 of 1', { exact: true }).waitFor()
  return performance.now() - started
}

const host = hostNamed(NEWEST_HOST)
const calls = [...Object.keys(LOGS).map((name) => bash(`sh build.sh ${name}`)), ...Object.keys(READS).map((name) => call('read', { file_path: name }))]
const farthest = Object.keys(LOGS).indexOf('60MB-end.log')
const { promise: ended, resolve } = Promise.withResolvers<void>()
const model = await startModel([calls, ({ results }) => call('context_slice', { citation: `${pointerIn(results[farthest]!)}:${FAR_LINE}` }), () => (resolve(), 'All built.')])
const workspace = scratchFolder('workspace', { ...LOGS, ...READS, 'build.sh': 'cat "$1"; exit 1' })
const web = await startWeb(createHome(['funnel', 'context-proxy'], 'web', host), workspace, model.url, { host })
const browser = await launchChromium()
try {
  const sessionId = await web.startSession('Build.')
  await ended
  await web.rename(sessionId, 'Hard logs')
  const times = new Map<string, number[]>()
  const note = (name: string, ms: number): unknown => times.set(name, [...(times.get(name) ?? []), Math.round(ms)].toSorted((a, b) => a - b))
  for (let round = 0; round < ROUNDS; round++) {
    const { page } = await openDsh(browser, web.url)
    await page.getByRole('treeitem', { name: 'Hard logs' }).click()
    await page.getByText('All built.').first().waitFor()
    for (const name of Object.keys({ ...LOGS, ...READS })) note(...(await gapMs(page, name)))
    await openTab(page, 'Chat')
    await showCalls(page)
    await page.locator('.cpx-card').getByRole('button').click()
    note('a citation of line 1,000,000 of 60MB-end.log', await citationMs(page))
    note('a search of all of it (no target)', await searchMs(page))
    await page.close()
  }
  console.table(Object.fromEntries([...times].map(([name, ms]) => [name, { 'median, ms (≤ 1,000)': ms[ROUNDS >> 1], 'slowest, ms': ms.at(-1) }])))
} finally {
  await browser.close()
  await web.stop()
  await model.close()
}
