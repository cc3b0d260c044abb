import { describe, expect, test } from 'vitest'
import { curated, lines, viewOf } from '../curated.ts'
import { numbered, view, word } from './view.ts'

const SCRIPT = 'C:\\my app\\deploy.ps1'
const crlf = (rows) => rows.map((row) => `${row}\r`)
const long = (at) => (message, line) => [
  `Get-Item : ${message}`,
  at(line),
  '+     Get-Item $paths[$n]',
  '+     ~~~~~~~~~~~~~~~~~~~',
  '    + CategoryInfo          : ObjectNotFound: (C:\\my app\\data\\a-file-with-a-long-name.txt:String) [Get-Item], ItemNotFo',
  '   undException',
  '    + FullyQualifiedErrorId : PathNotFound,Microsoft.PowerShell.Commands.GetItemCommand',
  ' ',
]
const concise = (heading) => (message, line) => [`Get-Item: ${SCRIPT}:${line}`, heading, `  ${line} |  Get-Item $paths[$n]`, '     |  ~~~~~~~~~~~~~~~~~~~', `     | ${message}`]
const english = (n) => `The ${word(n * 7919)} of ${word(n * 31)} is gone.`
const chinese = (n) => `${'甲乙丙丁戊己庚辛'[n % 8]}${'子丑寅卯辰'[n % 5]}路径不存在。`

describe.each([
  ['5.1 in English', long((line) => `At ${SCRIPT}:${line} char:5`), english],
  ['5.1 in Chinese', long((line) => `所在位置 ${SCRIPT}:${line} 字符: 5`), chinese],
  ['7 in English', concise('Line |'), english],
  ['7 in Chinese', concise('行 |'), chinese],
])('error records of %s', (_, record, message) => {
  test.each([
    [true, 20],
    [false, 40],
  ])('each message shows with its location, and the boilerplate at most once (failed: %s)', async (failed, distinct) => {
    const stderr = crlf(numbered(40, (n) => record(message(n % distinct), 10 + (n % distinct))).flat())
    const shown = await view(['starting'], { stderr, failed, dialect: 'pwsh', command: '.\\deploy.ps1' })
    const quoted = shown.replace(/^».*\n/gm, '')
    for (let n = 0; n < distinct; n++) expect(quoted).toMatch(new RegExp(`${message(n)}\\n.*ps1:${10 + n} |ps1:${10 + n}\\n(?:.*\\n){1,3}.*${message(n)}`))
    for (const boilerplate of ['~~~~~~~~~~~~~~~~~~~', '$paths', 'CategoryInfo', 'FullyQualified']) expect(shown.split(boilerplate).length).toBeLessThanOrEqual(2)
    expect(shown).not.toMatch(/ in app\\/)
  })
})

describe("a wrapper around a program's stderr", () => {
  const wrapped = (ending) => crlf([
    'cargo :    Compiling libc v0.2.1',
    'At line:1 char:1',
    '+ cargo build 2>&1',
    '+ ~~~~~~~~~~~~~~~~',
    '    + CategoryInfo          : NotSpecified: (   Compiling libc v0.2.1:String) [], RemoteException',
    '    + FullyQualifiedErrorId : NativeCommandError',
    ' ',
    ...numbered(300, (n) => `   Compiling ${word(n * 7919)} v0.${n}.1`),
    ...ending,
  ])
  const FINISHED = '    Finished `dev` profile target(s) in 41.2s'

  test.each([true, false])('is no failure, and gives way to the output (failed: %s)', async (failed) => {
    const shown = await view(wrapped([FINISHED]), { failed, dialect: 'pwsh', command: 'cargo build 2>&1' })
    expect(shown).toContain(FINISHED)
    expect(shown).not.toMatch(/error/i)
    expect(shown).toBe(await view(wrapped([FINISHED]), { failed: false, dialect: 'pwsh', command: 'cargo build 2>&1' }))
  })

  test('hides no real failure', async () => {
    const failure = ['error[E0308]: mismatched types', ' --> src\\main.rs:3:5']
    expect(await view(wrapped(failure), { dialect: 'pwsh', command: 'cargo build 2>&1' })).toContain(failure.join('\n'))
  })
})

const folder = (path, files) => ['', `    Directory: ${path}`, '', '', 'Mode                 LastWriteTime         Length Name', '----                 -------------         ------ ----', ...files.map((name) => `-a----         8/14/2026   9:05 AM           1204 ${name}`), '']
const listing = (folders, files) => `${crlf(numbered(folders, (n) => folder(`C:\\my app\\part ${n}`, numbered(files, (file) => `file ${file}.cs`))).flat()).join('\n')}\n`
const pwsh = (command) => ({ command, dialect: 'pwsh', failed: false })

test('a table of files that is long only for its columns shows every name', async () => {
  const { text } = await curated(listing(20, 20), pwsh('gci -Recurse'))
  expect(text.match(/file \d+\.cs/g)).toHaveLength(400)
  expect(text.match(/Directory: /g)).toHaveLength(20)
})

test('a table of files in colour gives the same view', async () => {
  const coloured = listing(20, 20).replace(/^(?:Mode|----) .*/gm, (row) => `\x1b[32;1m${row}\x1b[0m`)
  expect((await curated(coloured, pwsh('gci -Recurse'))).text).toBe((await curated(listing(20, 20), pwsh('gci -Recurse'))).text)
})

test('a longer one is counted under the folders that it names', async () => {
  const { text } = await curated(listing(30, 100), pwsh('Get-ChildItem -Recurse'))
  expect(text).toContain('» 100 in C:\\my app\\part 29\\')
  expect(text).toContain(`» ${3000 - text.match(/^-a/gm).length} entries not shown`)
  expect(text.length).toBeLessThanOrEqual(8000)
})

test('paths that begin with a drive are a listing, whatever printed them', async () => {
  const paths = (count) => lines(count, (n) => `C:\\app\\my lib${n % 3}\\file${n}.cs\r`)
  expect(await viewOf(paths(300), pwsh('.\\list.ps1'))).toBeUndefined()
  expect((await curated(paths(900), pwsh('.\\list.ps1'))).text).toMatch(/^» \d+ in C:\\app\\my lib1\\$/m)
})

test.each([
  ['in their text', 'C:\\my app'],
  ['in their path', `C:\\my app\\${'a very long name\\'.repeat(5)}x`],
])('hits that the console wraps %s are counted by file', async (_, root) => {
  const hit = (n) => `${root}\\file${Math.ceil(n / 100)}.cs:${n}:    // TODO: weigh crate ${n} again before the lot is sold to anyone else`.match(/.{1,79}/g).join('\r\n')
  const { text } = await curated(`\r\n${lines(600, hit)}`, pwsh('gci -r | Select-String TODO'))
  expect(text).toMatch(/^» \d+ in (.*) \(.*file5\.cs 100/m)
  expect(/^» \d+ in (.*) \(/m.exec(text)[1]).toBe(`${root}\\`)
})
