import { expect, test } from 'vitest'
import { curated, lines } from '../curated.ts'

const handler = (n) => `def handle_${n}(request):\n    """Answers request ${n}."""\n    payload = request.read_body_${n}()\n${'    payload = clean(payload)\n'.repeat(6)}    return payload\n`
const SOURCE = lines(200, handler)
const said = (text, weight = 1) => ({ text, weight, isOutput: false })
const printed = (text) => ({ text, weight: 0.4, isOutput: true })
const view = async (clues, source = SOURCE, path = 'app/views.py') => (await curated(source, { path, clues })).text

test.each([
  ['a message', said('Why is handle_150 slow?')],
  ['a stack trace', printed(`  File "/srv/app/views.py", line ${149 * 11 + 4}, in wrapper`)],
  ['a search hit', printed(`app/views.py\nLine 9:     payload = request.read_body_150()`)],
])('the declaration that %s points at is shown whole', async (_, clue) => {
  const text = await view([said('Make the tests pass.'), clue])
  expect(text).toContain(handler(150))
  expect(text).not.toContain(handler(100))
})

test('every function that a message names is shown, with its decorator and comment', async () => {
  const source = `${SOURCE}# Runs nightly.\n@cached\ndef purge(store):\n    store.clear()\n`
  const text = await view([said('Compare handle_90, handle_120 and `purge`.')], source)
  for (const part of [handler(90), handler(120), '# Runs nightly.\n@cached\ndef purge(store):\n    store.clear()']) expect(text).toContain(part)
})

test('a named function is shown whole though it is half of the view', async () => {
  const long = `def settle_all(orders):\n${lines(250, (n) => `    total += fee(orders, ${n})${n % 10 ? '' : '\n'}`)}    return total`
  expect(await view([said('Fix settle_all.')], `${SOURCE}${long}\n`)).toContain(long)
})

test('a method is shown without the rest of its class', async () => {
  const method = (n) => `  async loadPage${n}(id: string): Promise<void> {\n${'    await this.step(id)\n'.repeat(8)}  }\n`
  const text = await view([said('loadPage140 hangs')], `export class Pages {\n${lines(200, method)}}\n`, 'pages.ts')
  expect(text).toContain(method(140))
  expect(text).toMatch(/^» \d+ +(?:async )?loadPage200/m)
})

test('a merge conflict is in question whatever was said', async () => {
  const conflict = 'def merged():\n<<<<<<< HEAD\n    return 1\n=======\n    return 2\n>>>>>>> topic'
  expect(await view([said('Carry on.')], `${SOURCE}${conflict}\n`)).toContain(conflict)
})

test('a section of prose is found by its words', async () => {
  const part = (n) => `## Part ${n}\n\n${n === 70 ? 'Backups are encrypted and rotated weekly.' : 'Some words.'} ${'More words. '.repeat(40)}\n`
  expect(await view([said('How often do we rotate the encrypted backup?')], lines(90, part), 'guide.md')).toContain(part(70))
})

test('with nothing in question, the view is an unbroken beginning that fills the room', async () => {
  const text = await view([said('Have a look around.')])
  expect(text.match(/^\[… lines/gm)).toHaveLength(1)
  expect(text.length).toBeGreaterThan(15_800)
})

test('the outline says which names a hidden function uses', async () => {
  expect(await view([said('Fix handle_150.')])).toMatch(/^» \d+ handle_20 … uses read_body_20$/m)
})

test("a config file is outlined by its banners and settings, not by its comments", async () => {
  const rule = `#${'-'.repeat(60)}`
  const comment = '# When this is on, the server waits for the\n# standby before it answers.\n#wait = off\n\n'.repeat(12)
  const config = lines(40, (n) => `${n % 2 ? `${rule}\n# AREA ${n}\n${rule}` : `########## AREA ${n} ##########`}\n\n${comment}size_${n} = 1\n`)
  const outline = (await view([], config, 'server.conf')).split('» outline')[1]
  for (const entry of ['AREA 39', 'AREA 40', 'size_39 = 1']) expect(outline).toContain(` ${entry}\n`)
  expect(outline).not.toMatch(/^» \d+ +(?:# )?(?:When|standby)/m)
})

test('git blame is outlined by its commits', async () => {
  const blame = lines(900, (n) => `${String(Math.ceil(n / 100)).repeat(8)} (Ada Byron 2026-03-0${Math.ceil(n / 100)} 10:00:00 +0000 ${n})     if (ready(${n})) {`)
  const { text } = await curated(blame, { command: 'git blame a.c' })
  expect(text).toContain('\n» 701 88888888 Ada Byron 2026-03-08\n» 801 99999999 Ada Byron 2026-03-09')
})

test('the members of a large class are outlined beside many small declarations', async () => {
  const method = (n) => `  async loadPage${n}(id: string): Promise<void> {\n${'    await this.step(id)\n'.repeat(8)}  }\n`
  const source = `${lines(60, (n) => `export type Key${n} = string`)}export class Pages {\n${lines(200, method)}}\n`
  expect(await view([said('loadPage140 hangs')], source, 'pages.ts')).toMatch(/^» \d+ +loadPage200/m)
})

test('minified code that has a name from the conversation shows its beginning', async () => {
  expect(await view([said('Fix parseOrder.')], `function parseOrder(a){${'a.b(c);'.repeat(9000)}}\n`, 'app.min.js')).toMatch(/^function parseOrder.{15000,}\[…\]$/)
})
