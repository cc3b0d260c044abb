import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { bash, call, createHome, insertPlugin, scratchFolder, userPatchPath } from '../harness/index.ts'
import { openPluginPage, screenshot } from './browser.ts'
import { startChat } from './chat.ts'

const HAND_WRITTEN = { keepPatterns: ['^AUDIT '], tools: { web_fetch: { maxChars: 2000 } }, commands: { 'terraform *': { enabled: false } } }
/** About 2,500 characters. */
const failing = (name) => bash(`seq -f 'compiling ${name} %g ok' 1 120; echo 'error: no such type'; exit 1`)

describe('the settings forms', () => {
  const hold = join(scratchFolder('hold'), 'hold')
  const log = join(scratchFolder('log', { log: '' }), 'log')
  const logged = () => readFileSync(log, 'utf8')
  let chat

  const field = (key) => chat.page.getByLabel(new RegExp(`· ${key}$`))
  const saveButton = () => chat.page.getByRole('button', { name: 'Save', exact: true })
  const saved = (id) => parse(readFileSync(patchFile(), 'utf8')).find((row) => row.id === id)?.config

  const patchFile = () => userPatchPath(chat.home, 'web')
  const pageText = () => expect.poll(() => chat.page.locator('[data-plugin-config]').innerText(), { timeout: 20_000 })
  const changedTags = () => chat.page.getByText('Changed', { exact: true })

  /** Edits the patch file as an editor does, and waits until the page, which someone keeps coming back to, says `text`. */
  async function writeByHand(id, config, text) {
    writeFileSync(`${patchFile()}.new`, stringify([...parse(readFileSync(patchFile(), 'utf8')).filter((row) => row.id !== id), { id, config }]))
    renameSync(`${patchFile()}.new`, patchFile())
    const comeBack = () => chat.page.evaluate("dispatchEvent(new Event('focus')), document.querySelector('[data-plugin-config]').innerText + [...document.querySelectorAll('input')].map(({ value }) => ` =${value}`).join('')")
    await expect.poll(comeBack, { timeout: 20_000, interval: 250 }).toContain(text)
  }

  async function save(id, config) {
    await saveButton().click()
    await expect.poll(() => saved(id), { timeout: 20_000 }).toEqual(config)
    await saveButton().waitFor()
  }

  beforeAll(async () => {
    const home = createHome(['funnel', 'context-proxy'], 'web')
    writeFileSync(userPatchPath(home, 'web'), `# Above the row\n${stringify([{ id: 'dsh-funnel', config: HAND_WRITTEN }]).replace('    tools:', '    # In the config\n$&')}`)
    chat = await startChat(home, { patch: [insertPlugin('hold', join(import.meta.dirname, 'fixtures/hold.mjs'), { file: hold }), insertPlugin('log', join(import.meta.dirname, 'fixtures/log.mjs'), { file: log })] })
  })
  afterAll(() => chat?.close())

  test('a bad value is refused with the reason', async () => {
    const [whole] = await chat.turn(failing('unit'))
    expect(whole).not.toContain('[funnel:')
    await openPluginPage(chat.page, 'Funnel')
    expect(await field('maxChars').inputValue()).toBe('4000')
    await chat.page.getByText(/Default: 4,000\. Enter a whole number, 256 or more\./).waitFor()
    for (const bad of ['255', '1500.5', 'many']) {
      await field('maxChars').fill(bad)
      await chat.page.getByText('Enter a whole number, 256 or more.', { exact: true }).waitFor()
      expect(await saveButton().isDisabled()).toBe(true)
    }
    await screenshot(chat.page, 'settings-refused')
  })

  test('a saved maxChars changes the next view, and hand-written keys stay', async () => {
    const comments = () => readFileSync(patchFile(), 'utf8').match(/#.*/g)
    expect(comments()).toHaveLength(2)
    await field('maxChars').fill('1,500')
    await field('spillMaxBytes').fill('100')
    await save('dsh-funnel', { ...HAND_WRITTEN, maxChars: 1500, spillMaxBytes: 100 * 2 ** 20 })
    // As the manual says, the host's writer drops the other one.
    expect(comments()).toEqual(['# Above the row'])
    const [view] = await chat.turn(failing('module'))
    expect(view).toMatch(/^\[funnel: .* Full text: /)
    expect(view.length).toBeLessThanOrEqual(1500)
  })

  test('the switch turns spills off, and such a view is counted but has no link', async () => {
    await openPluginPage(chat.page, 'Funnel')
    await field('spill').click()
    await field('spillMaxBytes').fill('')
    await save('dsh-funnel', { ...HAND_WRITTEN, maxChars: 1500, spill: false })
    const [view] = await chat.turn(failing('crate'))
    expect(view).toContain('The rest was not saved')
    expect(await chat.page.locator('.fnl-chip').count()).toBe(1)
    await chat.page.getByRole('tab', { name: 'Funnel' }).click()
    await chat.page.getByText('in 2 shortened results').waitFor()
  })

  test('a call that runs during a save ends well, and an earlier cursor still works alone', async () => {
    async function saveDuringNextCall() {
      writeFileSync(hold, '')
      void (async () => {
        await openPluginPage(chat.page, 'Context Proxy')
        await field('maxResultChars').fill('700')
        await screenshot(chat.page, 'settings-proxy')
        await save('dsh-context-proxy', { maxResultChars: 700 })
        await chat.page.getByRole('treeitem', { name: /scripted title/ }).click()
      })().finally(() => rmSync(hold))
      return call('context_grep', { pattern: 'compiling unit' })
    }
    const [, during, next] = await chat.turn(call('context_grep', { pattern: 'compiling module', limit: 2 }), saveDuringNextCall, ({ results }) =>
      call('context_grep', { cursor: /"next":"([^"]+)"/.exec(results.at(-2))[1] }),
    )
    expect(during).toContain('compiling unit 1 ok')
    expect(during.length).toBeLessThanOrEqual(700)
    expect(next).toContain('compiling module 3 ok')
  })

  test("the proxy's page names its tools, its page size, and where the other keys are set", async () => {
    await openPluginPage(chat.page, 'Context Proxy')
    await pageText().toMatch(/context_query .* context_grep .* context_slice [^]* a page holds 8,000, or 32,000/)
    await pageText().toContain(`saved in ${patchFile()}. The other keys (grepMaxBytes, rgGraceMs)`)
  })

  test('a page size that the host would cut is said not to be used', async () => {
    await field('maxResultChars').fill('200000')
    await save('dsh-context-proxy', { maxResultChars: 200_000 })
    const warning = 'maxResultChars is more than DSH sends in one result, so 50,000 is used instead.'
    await pageText().toContain(warning)
    await expect.poll(logged).toContain(warning)
  })

  test('a default that is typed back is not changed, the switch has a reset, and a size in bytes is rounded', async () => {
    await openPluginPage(chat.page, 'Funnel')
    await pageText().toContain(`saves the full output in ${join(chat.home, '.dsh-funnel')}.`)
    await writeByHand('dsh-funnel', { maxChars: 1500, documentMaxChars: 9000, spill: false, spillMaxBytes: 500_000_000 }, '=476.8 ')
    expect(await changedTags().count()).toBe(4)
    await field('maxChars').fill('4000')
    await field('documentMaxChars').fill('16,000')
    await chat.page.locator('.dcx-switch').getByRole('button', { name: 'Reset to default' }).press('Enter')
    expect(await field('spill').isChecked()).toBe(true)
    expect(await changedTags().count()).toBe(1)
    await save('dsh-funnel', { spillMaxBytes: 500_000_000 })
    expect(await changedTags().count()).toBe(1)
  })

  test.each([
    [{ maxChar: 9000 }, 'maxChar', 'There is no key called maxChar.'],
    [{ maxChars: 100 }, 'maxChars', 'The value of maxChars is not allowed: Enter a whole number, 256 or more.'],
  ])('%j in the patch file is named with that file, before a save and after it', async (config, key, reason) => {
    await openPluginPage(chat.page, 'Funnel')
    await writeByHand('dsh-funnel', config, reason)
    await pageText().toContain(`the earlier one is still in use. Look in ${patchFile()}.`)
    await field('keepHead').fill('7')
    await saveButton().click()
    await pageText().toContain(`Nothing was saved. First correct ${key} in ${patchFile()}.`)
    await screenshot(chat.page, `settings-${key}`)
  })

  test('a refused value can be corrected in the form', async () => {
    await field('maxChars').fill('5000')
    await save('dsh-funnel', { maxChars: 5000, keepHead: 7 })
    await pageText().not.toContain('refused')
  })

  test('after a change made elsewhere, the form offers the new values and then saves', async () => {
    await field('keepTail').fill('9')
    await writeByHand('dsh-funnel', { maxChars: 6000, keepTail: 11 }, '=6000')
    await saveButton().click()
    await pageText().toContain('these settings were changed elsewhere')
    await screenshot(chat.page, 'settings-conflict')
    await chat.page.getByRole('button', { name: 'Load the new values' }).press('Enter')
    expect(await field('keepTail').inputValue()).toBe('11')
    await field('keepTail').fill('9')
    await save('dsh-funnel', { maxChars: 6000, keepTail: 9 })
  })

  test('a threshold below maxChars and a spillDir that is a file are said not to be used, on the page and in the log', async () => {
    await field('sourceMaxChars').fill('1000')
    await pageText().toContain('sourceMaxChars is below maxChars, so 6,000 is used instead.')
    await field('sourceMaxChars').fill('')
    await writeByHand('dsh-funnel', { documentMaxChars: 1000, spillDir: patchFile(), tools: { grep: { sourceMaxChars: 300 } } }, 'spillDir cannot')
    for (const warning of ['documentMaxChars is below maxChars, so 4,000', 'tools.grep.sourceMaxChars is below', `spillDir cannot be used, because ${patchFile()} is not a folder.`]) {
      await pageText().toContain(warning)
      await expect.poll(logged).toContain(warning)
    }
    await screenshot(chat.page, 'settings-unused')
  })

  test('the console has no error', () => expect(chat.errors()).toEqual([]))
})
