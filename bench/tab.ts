// The browser halves: their sizes, and how long the Funnel tab takes to open beside the host's Trajectory tab.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { type Call, call, createHome, hostNamed, NEWEST_HOST, REPO, scratchFolder, startModel, startWeb } from '../e2e/harness/index.ts'
import { EXTRA_TOOLS } from '../e2e/test/funnel/support.ts'
import { launchChromium, openDsh } from '../e2e/ui/browser.ts'

const TURNS = 50
const CALLS_PER_TURN = 20
const ROUNDS = 3
/** A tab is open once this is on the page. */
const FIRST_ROW = { Trajectory: '[data-trajectory-row-key]', Funnel: '.fnl-row' }

/** From the click to the frame after the tab's first row. */
function openMs(page: Page, tab: keyof typeof FIRST_ROW): Promise<number> {
  return page.evaluate(`(async () => {
    const started = performance.now()
    ;[...document.querySelectorAll('[role=tab]')].find((each) => each.textContent === '${tab}').click()
    while (!document.querySelector('${FIRST_ROW[tab]}')) await new Promise((resolve) => setTimeout(resolve))
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    return performance.now() - started
  })()`)
}

const sizeOf = (plugin: string): number => Number((statSync(join(REPO, 'packages', plugin, 'dist/client.js')).size / 1000).toFixed(1))
console.table(Object.fromEntries(['funnel', 'context-proxy'].map((plugin) => [plugin, { 'browser bundle, KB (< 50)': sizeOf(plugin) }])))

const host = hostNamed(NEWEST_HOST)
const callsOf = (turn: number): Call[] => Array.from({ length: CALLS_PER_TURN }, (_, n) => call('count', { lines: 4000 + turn * CALLS_PER_TURN + n }))
const turnEnds = Array.from({ length: TURNS }, () => Promise.withResolvers<void>())
const model = await startModel(turnEnds.flatMap(({ resolve }, turn) => [callsOf(turn), () => (resolve(), `Turn ${turn + 1} is counted.`)]))
const web = await startWeb(createHome(['funnel', 'context-proxy'], 'web', host), scratchFolder('workspace'), model.url, { host, patch: EXTRA_TOOLS })
const browser = await launchChromium()
try {
  const sessionId = await web.startSession('Count.')
  for (const [turn, { promise }] of turnEnds.entries()) {
    if (turn > 0) await web.prompt(sessionId, 'Count again.')
    await promise
  }
  await web.rename(sessionId, 'A long session')
  const times = { Trajectory: [] as number[], Funnel: [] as number[] }
  // Each opening is the first on a new page.
  for (let round = 0; round < ROUNDS; round++) {
    for (const tab of ['Trajectory', 'Funnel'] as const) {
      const { page } = await openDsh(browser, web.url)
      await page.getByRole('treeitem', { name: 'A long session' }).click()
      await page.getByText(`Turn ${TURNS} is counted.`).first().waitFor()
      await page.evaluate('new Promise((resolve) => requestIdleCallback(resolve))')
      times[tab].push(await openMs(page, tab))
      if (tab === 'Funnel') await page.getByText('in 1,000 shortened results').waitFor()
      await page.close()
    }
  }
  const [trajectory = 0, funnel = 0] = Object.values(times).map((each) => each.toSorted((a, b) => a - b)[ROUNDS >> 1])
  console.table({ '1,000 shortened results': { 'Trajectory, ms': Math.round(trajectory), 'Funnel, ms': Math.round(funnel), 'ratio (≤ 2)': Number((funnel / trajectory).toFixed(2)) } })
} finally {
  await browser.close()
  await web.stop()
  await model.close()
}
