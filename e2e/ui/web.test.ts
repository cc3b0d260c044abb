// Drives the real `dsh web` in Chromium. Set CHROMIUM to its path if it is not on PATH.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { chromium } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { copySample, SAMPLE_TESTS } from '../demo/sample.ts'
import { bash, call, createHome, REPO, scratchFolder, startModel, startWeb } from '../harness/index.ts'

const SCREENSHOTS = join(REPO, 'e2e/ui/screenshots')
const cleanups = []
let page, results

async function send(text) {
  await page.getByRole('textbox', { name: /Message the agent|Describe what/ }).fill(text)
  await page.getByRole('button', { name: 'Send message' }).click()
}

/** Expands a row of the conversation, and gives the text of its card. */
async function open(name) {
  const row = page.getByRole('button', { name })
  await row.click()
  return row.locator('..').innerText()
}

beforeAll(async () => {
  const workspace = copySample(join(scratchFolder('ui'), 'invoicing'))
  const model = await startModel([
    bash(SAMPLE_TESTS, { description: 'Run the tests' }),
    call('context_grep', { pattern: 'invoice of (1996|2004|2008)-01' }),
    'Two tests fail. February is right in other leap years, so the calendar bug is in the rule for centuries.',
  ])
  cleanups.push(model.close)
  const web = await startWeb(createHome(['funnel', 'context-proxy'], 'web'), workspace, model.url)
  cleanups.push(web.stop)
  await web.request('workspace.create', { path: workspace })

  const executablePath = process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim()
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
  cleanups.push(() => browser.close())
  page = await browser.newPage({ locale: 'en-US', viewport: { width: 1280, height: 1180 } })
  await page.goto(web.url)
  await page.getByRole('button', { name: 'Continue' }).click()
  await send('Why do the tests fail?')
  await page.getByText('Two tests fail.').waitFor()
  results = model.conversations[0].results
})

afterAll(async () => {
  await page?.screenshot({ path: join(SCREENSHOTS, 'web.png') })
  for (const cleanup of cleanups.toReversed()) await cleanup()
})

test('a curated failing command shows as failed, with its exit code and the view', async () => {
  const card = await open(/^Failed Bash/)
  expect(results[0]).toMatch(/^\[funnel: [^]*\[exit code: 1\]$/)
  expect(card).toContain(results[0].split('\n', 1)[0])
  expect(card).toMatch(/exit code 1/i)
  expect(card).toContain("- '2000-02-29'")
  await page.getByText('ℹ fail 2').evaluate((line) => line.scrollIntoView({ block: 'start' }))
})

test('a context_grep card shows each match with its citation', async () => {
  const card = await open(/context_grep.*3 matches/)
  const { matches } = JSON.parse(results[1])
  expect(matches).toHaveLength(3)
  for (const { citation, text } of matches) {
    expect(card).toContain(text.trim())
    expect(card).toContain(citation.split(':')[0])
  }
  expect(card).not.toContain('"matches":')
})

test("/funnel shows figures that agree with the model's requests", async () => {
  await send('/funnel')
  const card = await open(/^funnel 1 result curated/)
  const figures = (pattern) => pattern.exec(card).slice(1).map((figure) => Number(figure.replaceAll(',', '')))
  const [stock, sent, saved] = figures(/bash +█+ +1 +([\d,]+) +([\d,]+) +([\d,]+)/)
  expect(sent).toBe(results[0].length)
  expect(saved).toBe(stock - sent)
  expect(figures(/Read back: ([\d,]+)/)).toEqual([results[1].length])
  expect(figures(/curated, ([\d,]+)/)).toEqual([saved - results[1].length])
})
