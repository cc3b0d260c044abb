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

test('a stack frame in a long function brings all of that function', async () => {
  const long = `def settle_all(orders):\n${lines(250, (n) => `    total += fee(orders, ${n})${n % 10 ? '' : '\n'}`)}    return total`
  expect(await view([printed('  File "/srv/app/views.py", line 2350, in wrapper')], `${SOURCE}${long}\n`)).toContain(long)
})

test('a method is shown without the rest of its class', async () => {
  const method = (n) => `  async loadPage${n}(id: string): Promise<void> {\n${'    await this.step(id)\n'.repeat(8)}  }\n`
  const text = await view([said('loadPage140 hangs')], `export class Pages {\n${lines(200, method)}}\n`, 'pages.ts')
  expect(text).toContain(method(140))
  expect(text).toMatch(/^» 2191-2200 +loadPage200$/m)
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

/** A class whose `members` stand among many others, in a view that has room for only a few. */
const member = (name, body = 'self.step()') => `    def ${name}(self):\n${`        ${body}\n`.repeat(12)}`
const filler = (from) => lines(40, (n) => member(`tidy_${from + n}`, 'self.files = self.sorted_files'))
const tight = async (clues, ...members) => {
  const source = `class Route:\n${members.map((text, at) => `${filler(at * 40)}${text}\n`).join('')}${filler(900)}`
  return (await curated(source, { path: 'route.py', clues }, { sourceMaxChars: 8000 })).text
}

test('a property that a failed assertion names comes before a method that an everyday word happens to name', async () => {
  const length = `    @property\n${member('length', 'total += self.leg')}`
  const failure = '____ test_route ____\n>       assert route.length == 5\nE       assert 4 == 5\n\ntests/test_route.py:9: AssertionError\nFAILED tests/test_route.py::test_route - assert 4 == 5'
  const clues = [said('Make the tests pass, and list the files you changed.'), printed(failure)]
  const { rows } = await curated(`class Route:\n${filler(0)}${member('changed')}\n${filler(40)}${length}\n${filler(80)}`, { path: 'route.py', clues })
  const inQuestion = rows.filter(({ why }) => why === 'the conversation points at it').map(({ text }) => `${text}\n`)
  expect(inQuestion.join('')).toBe(`${length}\n`)
})

test('what a named method calls is shown with it', async () => {
  const [named, helper] = [member('plan_trip', 'self.legs = self.split(self.stops)'), member('split', 'yield 1')]
  const text = await tight([said('plan_trip drops the last of the files.')], named, helper)
  for (const part of [named, helper]) expect(text).toContain(part)
})

test('the method that a search hit many times comes before the one that its pattern names', async () => {
  const onEvent = member('on_event', 'agent.go()')
  const source = `class Route:\n${filler(0)}${member('agent', 'return self.held')}\n${filler(40)}${onEvent}\n${filler(80)}`
  const hits = source.split('\n').flatMap((line, at) => (line.includes('agent') ? `${at + 1}:${line.trim()}` : []))
  const { rows } = await curated(source, { path: 'route.py', clues: [said('agent\nroute.py'), printed(`route.py\n${hits.join('\n')}`)] })
  expect(rows.filter(({ why }) => why === 'the conversation points at it').map(({ text }) => `${text}\n`).join('')).toBe(`${onEvent}\n`)
})

test('an entry is its lines and a name, and nothing from the body', async () => {
  const text = await view([said('Fix handle_150.')])
  expect(text).toContain('\n» 1090-1099 handle_100\n')
  expect(text).not.toContain('read_body_100')
})

test("a config file is outlined by its banners and settings, not by its comments", async () => {
  const rule = `#${'-'.repeat(60)}`
  const comment = '# When this is on, the server waits for the\n# standby before it answers.\n#wait = off\n\n'.repeat(12)
  const config = lines(40, (n) => `${n % 2 ? `${rule}\n# AREA ${n}\n${rule}` : `########## AREA ${n} ##########`}\n\n${comment}size_${n} = 1\n`)
  const outline = (await view([], config, 'server.conf')).split('» outline')[1]
  for (const entry of ['AREA 39', 'AREA 40', 'size_39 = 1']) expect(outline).toContain(` ${entry}\n`)
  expect(outline).not.toMatch(/^» [\d-]+ +(?:# )?(?:When|standby)/m)
})

test('git blame is outlined by its commits', async () => {
  const blame = lines(900, (n) => `${String(Math.ceil(n / 100)).repeat(8)} (Ada Byron 2026-03-0${Math.ceil(n / 100)} 10:00:00 +0000 ${n})     if (ready(${n})) {`)
  const { text } = await curated(blame, { command: 'git blame a.c' })
  expect(text).toContain('\n» 701-800 88888888 Ada Byron 2026-03-08\n» 801-900 99999999 Ada Byron 2026-03-09')
})

test('the members of a large class are outlined beside many small declarations', async () => {
  const method = (n) => `  async loadPage${n}(id: string): Promise<void> {\n${'    await this.step(id)\n'.repeat(8)}  }\n`
  const source = `${lines(60, (n) => `export type Key${n} = string`)}export class Pages {\n${lines(200, method)}}\n`
  expect(await view([said('loadPage140 hangs')], source, 'pages.ts')).toMatch(/^» \d+-\d+ +loadPage200$/m)
})

test('minified code that has a name from the conversation shows its beginning', async () => {
  expect(await view([said('Fix parseOrder.')], `function parseOrder(a){${'a.b(c);'.repeat(9000)}}\n`, 'app.min.js')).toMatch(/^function parseOrder.{15000,}\[…\]$/)
})
