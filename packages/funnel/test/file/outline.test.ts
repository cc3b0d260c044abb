import { expect, test } from 'vitest'
import { curated, lines, python } from '../curated.ts'

const body = '    total = combine(total, 1);\n'.repeat(3)
const LANGUAGES = {
  'a.py': (name) => `@cached\ndef ${name}(value):\n    """\nNote: text (at the margin)\n    """\n${body}`,
  'a.ts': (name) => `export const ${name}: Handler<string> = async (request) => {\n${body}}`,
  'a.js': (name) => `export default async function* ${name}(request) {\n${body}}`,
  'a.go': (name) => `func (s *Server) ${name}(w Writer) error {\n${body}}`,
  'a.rs': (name) => `#[inline]\npub(crate) fn ${name}<T>(value: T) -> T {\n${body}}`,
  'a.c': (name) => `static struct node *${name}(int size)\n{\n${body}}`,
  'a.rb': (name) => `def ${name}\n${body}end`,
  'a.sh': (name) => `${name}() {\n${body}}`,
  'a.sql': (name) => `CREATE TABLE ${name} (\n${body});`,
  'A.java': (name) => `    public static List<String> ${name}(int size) throws IOException {\n${body}    }`,
  'class.ts': (name) => `  async ${name}(\n    done: () => void,\n  ): Promise<void> {\n    combine(\n      1,\n    )\n  }`,
  'a.hpp': (name) => `    int ${name}(int size,\n               int more) const\n    {\n${body}    }`,
  'a.pm': (name) => `=head2 Usage\n\nNote: text (at the margin)\n\n=cut\nsub ${name} {\n${body}}`,
  'a.cs': (name) => `        void ${name}(int size)\n        {\n${body}        }`,
}

function expectReachable(source, view, names) {
  const sourceLines = source.split('\n')
  const shown = view.rows.filter(({ type }) => type === 'line')
  expect(shown.map(({ text }) => text)).toEqual(sourceLines.slice(0, shown.length))
  expect(shown.length).toBeGreaterThan(10)
  for (const name of names) {
    const number = sourceLines.findIndex((line) => line.includes(name)) + 1
    if (number > shown.length) expect(view.text).toMatch(new RegExp(`^» ${number} .*${name}`, 'm'))
  }
}

test.each(Object.entries(LANGUAGES))('every declaration of a long %s is in the beginning or the outline', async (path, declare) => {
  const names = Array.from({ length: 340 }, (_, at) => `handle_${at}_item`)
  const source = `${names.map(declare).join('\n')}\n`
  const view = await curated(source, { path })
  expectReachable(source, view, names)
  expect(view.text).not.toMatch(/^» .*(?:combine|Note)/m)
})

test('the beginning gives way when 40,000 characters hold 900 declarations', async () => {
  const source = lines(900, (n) => `export const key${n}_: Limit = limitOf(${n}, 'ms')`)
  expectReachable(source, await curated(source), Array.from({ length: 900 }, (_, at) => `key${at + 1}_`))
})

test('an outline that cannot hold everything says so, and spans the file', async () => {
  const { text } = await curated(python(20_000))
  expect(text).toContain('» partial outline')
  expect(text).toMatch(/^» 9\d{4} check_19\d{3}$/m)
})

test('the beginning keeps colours, carriage returns, trailing blanks and long lines', async () => {
  const opening = [`\x1b[1mTitle\x1b[0m  \r`, 'word '.repeat(500)]
  const { rows } = await curated(`${opening.join('\n')}\n${'Some more text.\n'.repeat(2000)}`, { form: 'page' })
  expect(rows.slice(0, 2).map(({ text }) => text)).toEqual(opening)
})

test('a line longer than the budget is clipped', async () => {
  const { text } = await curated(`title\n${'😀 word '.repeat(90_000)}`)
  expect(text).toMatch(/^title\n😀 word .{5000,}\[…\]$/)
})

test('prose is outlined by its headings, but not by comments in its code blocks', async () => {
  const page = lines(60, (n) => `## Part ${n}\n${'Some words. '.repeat(40)}\n\`\`\`sh\n# a comment\n\`\`\``)
  const { text } = await curated(page, { form: 'page' })
  expect(text).toContain('» 291 ## Part 59')
  expect(text).not.toMatch(/^» \d+ # a comment\n» \d+ ##/m)
})

test('a diff is outlined by its files and hunks', async () => {
  const file = (n) => `diff --git a/f${n}.c b/f${n}.c\n--- a/f${n}.c\n+++ b/f${n}.c\n@@ -1 +1,50 @@ int main()\n${'+    call(something);\n'.repeat(49)}-x`
  expect((await curated(lines(40, file))).text).toContain('» 2107 diff f40.c\n» 2110  @@ -1 +1,50 @@ int main()')
})

test('a short stderr is shown whole after a long document', async () => {
  const source = python(900)
  const view = await curated(source, { command: 'cat a.py b.py', failed: true, stderr: 'cat: b.py: No such file or directory\n' })
  expect(view.text).toMatch(/\n\[stderr\]\ncat: b.py: No such file or directory$/)
  expect(view.rows.at(-1).number).toBe(source.split('\n').length + 1)
})

test("a file read keeps the host's line numbers, inside the budget", async () => {
  const view = await curated(python(900), { path: 'a.py', gutter: (line) => `${line}: ` })
  expect(view.text).toMatch(/^1: import os\n2: \n3: def check_1/)
  expect(view.text.length).toBeLessThanOrEqual(16_000)
})

test.each([
  ['git log', ''],
  ['git log -p', `diff --git a/a.c b/a.c\n--- a/a.c\n+++ b/a.c\n@@ -1 +1,40 @@\n${'     call(something);\n'.repeat(40)}`],
])('%s is outlined by the subjects of its commits', async (command, patch) => {
  const commit = (n) => `commit ${String(n).repeat(20)}\nAuthor: A <a@example.com>\nDate:   today\n\n    Change ${n}\n\n${'    Because it was so.\n'.repeat(20)}${patch}`
  const history = lines(40, (n) => commit(n + 10))
  const number = history.split('\n').indexOf(`commit ${'50'.repeat(20)}`) + 1
  expect((await curated(history, { command })).text).toContain(`\n» ${number} commit 5050505050 Change 50\n`)
})

test("a web search's sources are all in the outline of a long answer", async () => {
  const sources = lines(8, (n) => `- [Title ${n}](https://example.com/${n}) — ${'some words '.repeat(150)}`)
  const { text } = await curated(`${'An answer. '.repeat(1500)}\n\nSources:\n${sources}`, { form: 'page' })
  expect(text.match(/^» \d+ - \[Title \d\]\(https:\/\/example\.com\/\d\)/gm)).toHaveLength(8)
})
