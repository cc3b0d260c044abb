import { expect, test } from 'vitest'
import { selectFile } from '../../src/views/file/index.ts'
import { curated, lines, outputOf, python } from '../curated.ts'

const body = '    total = combine(total, 1);\n'.repeat(3)
const LANGUAGES = {
  'a.py': (name) => `@cached\ndef ${name}(value):\n    """\nNote: text (at the margin)\n    """\n${body.trimEnd()}`,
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
  'a.pm': (name) => `# Usage\nsub ${name} {\n  print <<EOF;\nNote: text (at the margin)\nEOF\n${body}}`,
  'a.cs': (name) => `        void ${name}(int size)\n        {\n${body}        }`,
}

/** Each declaration is in the beginning, or has an entry whose lines are exactly its own. */
function expectReachable(declarations, view) {
  const sourceLines = declarations.flatMap(([, text]) => text.split('\n'))
  const shown = view.rows.filter(({ type }) => type === 'line')
  expect(shown.map(({ text }) => text)).toEqual(sourceLines.slice(0, shown.length))
  expect(shown.length).toBeGreaterThan(10)
  const entries = [...view.text.matchAll(/^» (\d+)(?:-(\d+))? (?:TABLE )?(.*)$/gm)]
  const listed = entries.map(([, first, last = first, name]) => [name, sourceLines.slice(first - 1, last).join('\n')])
  expect(listed).toEqual(declarations.slice(-listed.length))
  expect(Number(entries[0][1])).toBeLessThanOrEqual(shown.length + 1)
}

test.each(Object.entries(LANGUAGES))('every declaration of a long %s is in the beginning, or in the outline with its lines', async (path, declare) => {
  const declarations = Array.from({ length: 340 }, (_, at) => [`handle_${at}_item`, declare(`handle_${at}_item`)])
  expectReachable(declarations, await curated(declarations.map(([, text]) => `${text}\n`).join(''), { path }))
})

test('the beginning gives way when 40,000 characters hold 900 declarations', async () => {
  const declarations = Array.from({ length: 900 }, (_, n) => [`key${n}_`, `export const key${n}_: Limit = limitOf(${n}, 'ms')`])
  expectReachable(declarations, await curated(declarations.map(([, text]) => `${text}\n`).join('')))
})

test('an outline that cannot hold everything says so, and spans the file', async () => {
  const { text } = await curated(python(20_000))
  expect(text).toContain('» partial outline')
  expect(text).toMatch(/^» 9\d{4}-9\d{4} check_19\d{3}$/m)
})

test('a part that goes on past the text that was held gets no range', async () => {
  const { text } = await curated(`${python(10)}class Huge:\n${lines(120_000, (n) => `    size_${n} = ${n}`)}`, { path: 'a.py' })
  expect(text).not.toMatch(/^» .*Huge/m)
  expect(text).toMatch(/^\[… lines \d+-120053 …\]$/m)
})

test("a changelog's versions are listed at first, and then every tenth", async () => {
  const changelog = `# Changes\n\n${lines(170, (n) => `## 2.${170 - n}.0\n\n### Fixed\n\n${'- A fault is mended.\n'.repeat(12)}`)}`
  const { text } = await curated(changelog, { path: 'CHANGELOG.md' })
  expect(text).toContain('» partial outline')
  expect(text).toContain('\n» 2723-2739  ## 2.9.0')
  expect(text.match(/^» \d/gm).length).toBeLessThan(20)
})

test('git log --stat gives the total of its commits, and lists the newest that fit', async () => {
  const commit = (n) => `commit ${String(n + 100).repeat(13)}0\nAuthor: A <a@example.com>\nDate:   today\n\n    Mend the fault that the report numbered ${n} describes\n\n src/a.c | 2 +-\n 1 file changed\n`
  const { text } = await curated(lines(220, commit), { command: 'git log --stat' })
  const listed = [...text.matchAll(/^» \d+-\d+ commit \w+ .* (\d+) describes$/gm)].map(([, n]) => Number(n))
  expect(text).toMatch(/^» 220 commits in all\n/)
  expect(listed.length).toBeGreaterThan(80)
  expect(listed).toEqual(listed.map((_, at) => listed[0] + at))
})

test('a failure in the hidden part of what a program printed is shown, and many are counted', async () => {
  const report = (failures) => lines(300, (n) => (n > 200 && n <= 200 + failures ? `Error: table ${n} is missing` : `The rows of this table were all looked at, and they are in good order, as is number ${n}.`))
  const view = async (failures) => (await selectFile(outputOf(report(failures), { command: './audit' }), 'text', 8000, 0)).rows.map(({ text }) => text)
  expect(await view(1)).toContain('Error: table 201 is missing')
  expect(await view(30)).toContain('» 30 lines in all with a failure or a warning')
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
  expect(text).toContain('» 291-295 ## Part 59')
  expect(text).not.toMatch(/^» \d+ # a comment\n» \d+ ##/m)
})

test('a diff is outlined by its files, and a long file by its hunks', async () => {
  const file = (n) => `diff --git a/f${n}.c b/f${n}.c\n--- a/f${n}.c\n+++ b/f${n}.c\n@@ -1 +1,50 @@ int main()\n${'+    call(something);\n'.repeat(49)}-x`
  const { text } = await curated(`${lines(40, file)}@@ -90 +140,200 @@ int last()\n${'+    call(something);\n'.repeat(200)}`)
  expect(text).toContain('» 2053-2106 diff f39.c\n» 2107-2361 diff f40.c\n» 2110-2160  @@ -1 +1,50 @@ int main()\n» 2161-2361  @@ -90 +140,200 @@ int last()')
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
  expect((await curated(history, { command })).text).toContain(`\n» ${number}-${history.split('\n').length - 1} commit 50505050 Change 50`)
})

test("a web search's sources are all in the outline of a long answer", async () => {
  const sources = lines(8, (n) => `- [Title ${n}](https://example.com/${n}) — ${'some words '.repeat(150)}`)
  const { text } = await curated(`${'An answer. '.repeat(1500)}\n\nSources:\n${sources}`, { form: 'page' })
  expect(text.match(/^» \d+ - \[Title \d\]\(https:\/\/example\.com\/\d\)/gm)).toHaveLength(8)
})
