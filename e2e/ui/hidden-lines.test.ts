import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { bash, call, createHome, pointerIn, scratchFolder } from '../harness/index.ts'
import { isOnScreen, lineIn, openRow, openTab, screenshot, showCalls } from './browser.ts'
import { startChat } from './chat.ts'

const MARKUP = '<img src=x onerror=alert(1)> **bold**'
const linesOf = (count, line) => Array.from({ length: count }, (_, n) => line(n + 1))
const unit = (n) => `compiling unit ${n} ok`
/** A build with one error in the middle, so that its view has a gap on each side of it. */
const build = (line, count = 1600) => linesOf(count, (n) => (n === count / 2 ? 'error: no such type' : line(n)))
const progress = linesOf(300, (n) => `Receiving objects: ${Math.floor(n / 3)}% (${n}/300)`).join('\r')
const LOOKALIKES = ['[… lines 2-900 …]', '[… lines 40-50: 3 passed …]', '[… line 4 …]']

/** For each file: its lines, how a line should read where that differs, and the encoding in which it is saved. */
const LOGS = {
  'git.log': { lines: build((n) => (n === 1 ? `${progress}, done.` : unit(n))) },
  'nul.log': { lines: build((n) => `${unit(n)}${n % 2 ? '' : ' \0 x'}`), shown: (line) => line.replace('\0', '␀') },
  'latin1.log': { lines: build((n) => `${unit(n)} café`), shown: (line) => line.replace('é', '\ufffd'), encoding: 'latin1' },
  'wide.log': { lines: build((n) => `${unit(n)} ${'x'.repeat(520)}`, 5000) },
  'colour.log': { lines: build((n) => `\x1b[32m${unit(n)}\x1b[0m ${MARKUP}\r`), shown: (line) => line.replace(/\x1b\[\d+m|\r/g, '') },
  'large.log': { lines: build(unit, 80_002) },
  'lookalike.log': { lines: build((n) => LOOKALIKES[n - 2] ?? unit(n)) },
}
const READS = {
  'table.csv': { lines: linesOf(1800, (n) => `${n},customer ${n % 40},${n * 7}`) },
  'notes.md': { lines: linesOf(1500, (n) => (n % 30 === 1 ? `## Part ${n}` : `Sentence ${n} of these **long** notes.`)) },
  'page.html': { lines: linesOf(1500, (n) => (n === 1 ? '<html>' : `  <p class="row">Paragraph ${n} of the page</p>`)) },
}
const FILES = { ...LOGS, ...READS }
const ITEMS = JSON.stringify(linesOf(900, (id) => ({ id, note: '[… lines 2-5 …]', name: `item ${id}` })), null, 2)

let chat, views

const textOf = (line) => line.locator('span').textContent()
const viewer = () => chat.page.getByRole('dialog')
const gapsOf = (row) => row.locator('.dcx-gap [data-unfold=start]')
const rangeOf = async (gap) => (await gap.innerText()).match(/\d+/g).map(Number)

beforeAll(async () => {
  const files = Object.entries(FILES).map(([name, { lines, encoding }]) => [name, Buffer.from(`${lines.join('\n')}\n`, encoding)])
  const workspace = scratchFolder('workspace', { ...Object.fromEntries(files), 'items.json': ITEMS, 'build.sh': 'cat "$1"; exit 1' })
  chat = await startChat(createHome(['funnel', 'context-proxy'], 'web'), { workspace })
  const calls = [...Object.keys(LOGS).map((name) => bash(`sh build.sh ${name}`)), ...Object.keys(READS).map((name) => call('read', { file_path: name })), bash('cat items.json')]
  const results = await chat.turn(calls, ({ results: [git] }) => call('context_slice', { citation: `${pointerIn(git)}:1206-1207` }))
  views = Object.fromEntries(Object.keys(FILES).map((name, index) => [name, results[index]]))
})
afterAll(() => chat?.close())

test.each(Object.entries(FILES))('the last gap of %s unfolds in place from either end, as text', async (name, { lines, shown = (line) => line }) => {
  const row = await openRow(chat.page, name)
  const gap = gapsOf(row).last()
  const [first, last] = await rangeOf(gap)
  await gap.click()
  expect(await textOf(lineIn(row, first))).toBe(shown(lines[first - 1]))
  expect(await isOnScreen(lineIn(row, first))).toBe(true)
  expect(await row.locator('[data-line]').count()).toBe(20)
  await row.locator('[data-unfold=end]').last().click()
  expect(await textOf(lineIn(row, last))).toBe(shown(lines[last - 1]))
  expect(await rangeOf(gap)).toEqual([first + 20, last - 20])
  expect(await row.locator('.dcx-text').locator('img, strong, p').count()).toBe(0)
  expect(await row.getByText('has changed').count()).toBe(0)
  await screenshot(chat.page, `gap-${name}`)
  await row.locator('.fnl-row').click()
})

test('a line of output that looks like a gap is not one, and a JSON view has none', async () => {
  const rows = views['lookalike.log'].split('\n')
  expect(rows).toContain(LOOKALIKES[0])
  const row = await openRow(chat.page, 'lookalike.log')
  await expect.poll(() => gapsOf(row).allInnerTexts()).toEqual(rows.filter((each) => each.startsWith('[… ') && !LOOKALIKES.includes(each)))

  const json = await openRow(chat.page, 'items.json')
  expect(await json.innerText()).toMatch(/What the model got\n/)
  expect(await gapsOf(json).count()).toBe(0)
})

test('the keyboard alone unfolds a gap to its end, and keeps its place', async () => {
  const { keyboard } = chat.page
  const row = await openRow(chat.page, 'latin1.log')
  const [first, last] = await rangeOf(gapsOf(row).first())
  await row.locator('.fnl-row').focus()
  while (!(await gapsOf(row).first().evaluate((gap) => gap.matches(':focus')))) await keyboard.press('Tab')
  for (let unfolded = 0; unfolded <= last - first; unfolded = await row.locator('[data-line]').count()) {
    await keyboard.press('Enter')
    await lineIn(row, first + unfolded).waitFor()
  }
  expect(await row.locator('[data-line]').evaluateAll((all) => all.map(({ dataset }) => Number(dataset.line)))).toEqual(linesOf(last - first + 1, (n) => first + n - 1))
  await keyboard.press('Tab')
  expect(await gapsOf(row).first().evaluate((gap) => gap.matches(':focus'))).toBe(true)
})

test('Full output opens the viewer, which searches the whole file and copies its path', async () => {
  const { keyboard } = chat.page
  const row = await openRow(chat.page, 'large.log')
  const link = row.getByRole('button', { name: 'Full output' })
  await link.press('Enter')
  expect(await textOf(lineIn(viewer(), 1))).toBe(unit(1))
  await viewer().getByText('[… lines 101-80002 …]').waitFor()

  await keyboard.type('UNIT 7999')
  await viewer().getByText('1 of 11').waitFor()
  await keyboard.press('Shift+Enter')
  await viewer().getByText('11 of 11').waitFor()
  expect(await lineIn(viewer(), 79_999).locator('mark').innerText()).toBe('unit 7999')
  await expect.poll(() => isOnScreen(lineIn(viewer(), 79_999))).toBe(true)
  expect(await viewer().locator('[data-line]').count()).toBeLessThanOrEqual(100)
  await screenshot(chat.page, 'viewer')
  await keyboard.type('.*')
  await viewer().getByText('No matches').waitFor()

  await viewer().getByRole('button', { name: 'Copy path' }).press('Enter')
  await viewer().getByText('Copied').waitFor()
  expect(await chat.page.evaluate('navigator.clipboard.readText()')).toBe(pointerIn(views['large.log']))
  await keyboard.press('Escape')
  expect(await link.evaluate((each) => each.matches(':focus'))).toBe(true)
})

test("a citation opens the viewer at its line, and all of git's long first line can be had", async () => {
  await openTab(chat.page, 'Chat')
  await showCalls(chat.page)
  await chat.page.locator('.cpx-card').getByRole('button').click()
  await chat.page.locator('.cpx-citation').click()
  expect(await textOf(viewer().locator('[aria-current]'))).toBe(unit(1206))
  await expect.poll(() => isOnScreen(lineIn(viewer(), 1206))).toBe(true)

  await viewer().getByRole('button', { name: 'Show the first 100 lines' }).first().click()
  const more = lineIn(viewer(), 1).getByRole('button', { name: /more characters/ })
  for (const _ of [1, 2]) await more.click()
  expect(await textOf(lineIn(viewer(), 1))).toBe(LOGS['git.log'].lines[0].replaceAll('\r', '␍'))
  await chat.page.keyboard.press('Escape')
})

test('a file that changes after it was read says so, also once it is too short or gone', async () => {
  const path = join(chat.workspace, 'notes.md')
  const row = await openRow(chat.page, 'notes.md')
  const [first] = await rangeOf(gapsOf(row).last())
  writeFileSync(path, linesOf(first, (n) => `rewritten ${n}`).join('\n'))
  await gapsOf(row).last().click()
  await row.getByText('This file has changed since the model read it.').waitFor()
  await row.getByText('The file no longer has these lines.').waitFor()
  expect(await textOf(lineIn(row, first))).toBe(`rewritten ${first}`)
  await screenshot(chat.page, 'gap-changed')
  await row.getByRole('button', { name: 'Full output' }).click()
  await viewer().getByText('This file has changed since the model read it.').waitFor()
  await chat.page.keyboard.press('Escape')

  rmSync(path)
  await gapsOf(row).last().click()
  await row.getByText('This file has expired or was deleted.').waitFor()
  expect(await row.locator('.dcx-link').count()).toBe(0)
})

test('the console has no error', () => expect(chat.errors()).toEqual([]))
