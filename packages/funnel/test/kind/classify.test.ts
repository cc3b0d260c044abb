import { execFileSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { planOf } from '../../src/views/plan.ts'
import { lines, outputOf, python, viewOf } from '../curated.ts'

const kindOf = (text, facts) => planOf(outputOf(text, facts)).kind
const scatter = (n) => (n * 7919) % 1000

const build = lines(300, (n) => `   Compiling crate-${scatter(n)} v1.${n}.0`)
const report = lines(200, (n) => `Region ${n}: revenue ${scatter(n)}, ${n % 3} errors in billing`)
const diff = `diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1,200 +1,200 @@\n${lines(200, (n) => `-raise Error(${n})\n+raise Fault(${n})`)}`
const guide = `# Guide\n\n${lines(100, (n) => `When step ${n} fails you will see an error, and should try it again.`)}Ran 3 tests in 0.1s\n`

describe('a log', () => {
  test.each([
    ['the output of a failed command', report, { command: './report.sh', failed: true }],
    ['a file shown as the cause of a failure', report, { command: './check >out || { cat out; exit 1; }', failed: true }],
    ['a build that succeeded', build, { command: './go.sh', failed: false }],
    ['whatever a test command prints', report, { command: 'npm test', failed: false }],
    ['a log that cat prints', build, { command: 'cat out.txt', failed: false }],
    ['a log on stderr', '', { stderr: build, failed: false }],
    ['a file of timestamped lines', lines(200, (n) => `2025-03-01 10:00:00,${scatter(n)} served /a/${n}`), { path: 'out.txt' }],
    ['diagnostics that each hold a comma', lines(200, (n) => `shop/m${scatter(n)}.py:5: note: not checked, add types`), { command: 'mypy shop', failed: false }],
    ['a run told by its summary alone', `${report}Ran 200 tests in 0.2s\n`, {}],
    ['text that only counts up', lines(2001, String), { command: 'seq 1 2001', failed: false }],
    ['a counter in words', lines(900, (n) => `unit ${n} ok`), {}],
    ["a script's prints", report, { command: 'python report.py', failed: false }],
    ['a log behind a prefix', build.replace(/^/gm, 'web-1  | '), {}],
    ['a failure beside a bounded command', report, { command: 'head -3 a.txt; ./check.sh', failed: true }],
    ['a test run that quotes source', `=== test session starts ===\n${python(60)}`, { command: 'cat a.py; pytest', failed: true }],
    ['a failed run that prints a diff', `${build}${diff}`, { failed: true }],
    ['usage after a bad flag', `flag provided but not defined: -x\n${lines(200, (n) => `  -o${n} value`)}`, { command: './tool -x', failed: true }],
  ])('is %s', (_, text, facts) => {
    expect(kindOf(text, facts)).toBe('log')
  })
})

describe('a document', () => {
  test.each([
    ['lines that the model picked from a log', lines(200, (n) => `2025-03-01 10:00:00 INFO order-7 paid ${scatter(n)}`), { command: 'grep order-7 app.log' }],
    ['a log that a flag bounds', build, { command: 'kubectl logs api --tail=300' }],
    ['a table behind a wrapper', `NAME   STATE   AGE\n${lines(200, (n) => `pod-${n}   Running   ${scatter(n)}d`)}`, { command: 'ssh box ./pods' }],
    ['a log that the model bounded', build, { command: 'cargo build 2>&1 | tail -300', failed: true }],
    ['a log read back from a spill', build, { form: 'readback' }],
    ['a page, whatever it holds', build, { form: 'page' }],
    ['prose that quotes a test run', guide, {}],
    ['prose printed before a failure', guide, { command: 'cat GUIDE && ./check', failed: true, stderr: 'no such check\n' }],
    ['a table of times and levels', `time,level,text\n${lines(200, (n) => `2025-03-01 10:00:00,ERROR,${n}`)}`, {}],
    ['a query result', lines(200, (n) => `2025-03-01 10:00:00|${scatter(n)}|paid`), { command: 'sqlite3 a.db "select * from t"' }],
    ['a history with dates first', lines(200, (n) => `2025-03-01 10:00:00 +0000 Fix bug ${scatter(n)}`), { command: 'git log --format="%ci %s"' }],
    ['a search that finds diagnostics', lines(200, (n) => `a.txt:${n}: error: bad`), { command: 'grep -rn error .', failed: true }],
    ['a listing of numbered files', lines(900, (n) => `frame${n}.png`), {}],
    ['a dependency tree with a complaint', lines(300, (n) => `├── pkg-${n}@1.0.0`), { command: 'npm ls', failed: true }],
    ["a compiler's options", lines(200, (n) => `--flag${scatter(n)}\nReports an error.`), { command: 'tsc --all', failed: false }],
    ['the real help of node', execFileSync(process.execPath, ['--help'], { encoding: 'utf8' }), {}],
  ])('is %s', (_, text, facts) => {
    expect(kindOf(text, facts)).toBe('data')
  })
})

describe('source', () => {
  test.each([
    ['code full of error and assert', python(60), {}],
    ['code with line numbers', python(60).replace(/^/gm, '     7\t'), {}],
    ['code with CRLF and a BOM', `\ufeff${python(60).replaceAll('\n', '\r\n')}`, {}],
    ['code whose names count up', lines(300, (n) => `export const value${n} = ${n}`), {}],
    ['a file printed before a failure', python(60), { command: 'cd x && cat a.py && python a.py', failed: true, stderr: 'Traceback\n' }],
    ['one of two files, the other missing', python(60), { command: 'cat a.py b.py', failed: true }],
    ['the diff of git diff --exit-code', diff, { command: 'git diff --exit-code', failed: true }],
    ["a formatter's diff", diff, { failed: true }],
    ['a prose file that is read', guide, { path: 'PLAN.md' }],
    ['a file by its name', report, { path: 'C:\\app\\VALUES.YAML' }],
  ])('is %s', (_, text, facts) => {
    expect(kindOf(text, facts)).toBe('source')
  })
})

test.each([
  ['log', build.repeat(9), 4000],
  ['data', guide.repeat(9), 16_000],
  ['source', python(900), 32_000],
])('a %s passes whole up to its threshold, and not one character more', async (kind, text, threshold) => {
  expect(await viewOf(text.slice(0, threshold))).toBeUndefined()
  expect((await viewOf(text.slice(0, threshold + 1)))?.kind).toBe(kind)
})
