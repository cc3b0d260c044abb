// The files that the jobs work on. Each line has a mark such as `k12x`, by which two views can be compared whatever their layout.

export const MARK = /k\d+x/g

const WORDS = 'amber basalt cedar delta ember fjord garnet harbor indigo juniper kelp lagoon maple'.split(' ')

/** No two jobs get the same marks, so that no view refers to an earlier one. */
export function filesFor(job: number): Record<string, () => Record<string, string>> {
  const mark = (n: number): string => `k${job * 10_000 + n}x`
  const word = (n: number): string => WORDS[(n * n + job) % WORDS.length]!
  const lines = (count: number, line: (n: number) => string): string => Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join('')
  const build = (count: number, error: number): string =>
    lines(count, (n) => (n === error ? `src/${mark(n)}.c:12:3: error: unknown type name 'ledger'` : `Compiling ${word(n)}_${mark(n)} v1.${n % 9}.0 (src/${word(n + 1)})`))
  const python = (count: number): string => lines(count, (n) => `def ${word(n)}_${mark(n)}(order):\n    if order.total > ${n}:\n        raise ValueError(order.id)\n    return order.total\n`)
  const yaml = (from: number): string => lines(250, (n) => `${word(n)}_${mark(from + n)}: { replicas: ${n % 5}, zone: ${word(n + 2)} }`)
  const tests = (failing: number): string =>
    lines(900, (n) => (n === failing ? `not ok ${n} - rounds ${mark(n)}\n  AssertionError: expected 41 to equal 42` : `ok ${n} - handles ${word(n)} ${mark(n)}`))
  const printer = (text: string, status: number, stream: string = 'stdout'): string => `process.${stream}.write(${JSON.stringify(text)}); process.exitCode = ${status}`
  const tree = (folder: string, count: number, text: (n: number) => string): Record<string, string> =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [folder.replace('*', WORDS[n % 6]!).replace('#', mark(n)), text(n)]))
  const single = (name: string, text: () => string): Record<string, () => Record<string, string>> => ({ [name]: () => ({ [name]: text() }) })
  return {
    ...single('make.log', () => build(900, 700)),
    ...single('app.log', () => lines(3000, (n) => `2026-03-01 10:${10 + (n % 50)}:07 INFO ${mark(n)} order-${n % 20} paid by ${word(n)}`)),
    ...single('a.yml', () => yaml(0)),
    ...single('b.yml', () => yaml(500)),
    ...single('orders.py', () => python(150)),
    ...single('huge.py', () => python(420)),
    ...single('GUIDE.md', () => `# Guide\n\n${lines(150, (n) => `When the step ${mark(n)} fails you will see an error, and you should try it again with ${word(n)}.`)}`),
    ...single('items.json', () => JSON.stringify(Array.from({ length: 120 }, (_, n) => ({ id: mark(n), name: word(n), price: n })), null, 2)),
    ...single('sales.csv', () => `id,region,total\n${lines(400, (n) => `${mark(n)},${word(n)},${(n * 7919) % 1000}`)}`),
    ...single('build.mjs', () => printer(build(900, 0), 0, 'stderr')),
    ...single('broken.mjs', () => printer(build(900, 450), 1)),
    ...single('passing.mjs', () => printer(`${tests(0)}# pass 900\n# fail 0\n`, 0)),
    ...single('failing.mjs', () => printer(`${tests(450)}# pass 899\n# fail 1\n`, 1)),
    npm: () => ({ 'app/package.json': JSON.stringify({ scripts: { test: 'node t.mjs' } }), 'app/t.mjs': printer(`${tests(450)}# pass 899\n# fail 1\n`, 1) }),
    reports: () => tree('reports/report #.csv', 300, (n) => 'x'.repeat(n)),
    assets: () => tree('assets/*/#.png', 300, () => ''),
    src: () => tree('src/my */a#.ts', 30, (n) => lines(12, (line) => (line % 3 === 0 ? `// TODO ${mark(100 + n * 12 + line)} ${word(line)}` : `export const v${line} = ${n}`))),
    lib: () => tree('lib/*/#.ts', 24, (n) => lines(4, (line) => `// TODO ${mark(100 + n * 4 + line)} make sure that the totals still add up for each ${word(line)} customer in the ledger`)),
    notes: () => tree('notes/#.md', 6, (n) => lines(40, (line) => `The note ${mark(100 + n * 40 + line)} says that we ship ${word(line)} next.`)),
  }
}
