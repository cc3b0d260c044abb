// The cost of a view of large data, against splitting the same text into lines and testing each for keywords.
import { shownOf } from './support/answers.ts'
import { KEYWORDS } from './support/labelled-logs.ts'
import { median } from './support/timing.ts'
import { wordFor } from './support/words.ts'

function linesOf(chars: number, lineAt: (n: number) => string): string {
  const lines: string[] = []
  for (let length = 0; length < chars; length += lines.at(-1)!.length + 1) lines.push(lineAt(lines.length))
  return `${lines.join('\n')}\n`
}

const item = (id: number): object => ({ id, name: wordFor(id * 7919), state: id % 9 ? 'ok' : 'idle', owner: { login: wordFor(id % 300), score: (id * 7) % 1000 } })
const OUTPUTS: Record<string, [command: string, output: string]> = {
  '4 MB of search hits': ['grep -rn weigh src', linesOf(4e6, (n) => `src/mod${n >> 7}/file${n >> 3}.ts:${n % 900}:${n % 3 ? '    ' : ''}const ${wordFor(n * 7919)} = weigh(${wordFor(n * 31)}, options)`)],
  '4 MB of JSON': ['curl localhost/items', JSON.stringify(Array.from({ length: 27_000 }, (_, id) => item(id)), null, 2)],
  '10 MB of one pattern': ['./import', linesOf(1e7, (n) => `stored item ${(n * 7919) % 100_003} for user ${n % 977} in ${(n * 31) % 450}ms`)],
  '10 MB of lines that all differ': ['./import', linesOf(1e7, (n) => Array.from({ length: 4 + (n % 5) }, (_, at) => wordFor(((n * 7919 + at * 104_729) * 31) % 9_999_991)).join(' '))],
}

const rows: Record<string, { ms: number; 'times the plain rule': number }> = {}
for (const [name, [command, output]] of Object.entries(OUTPUTS)) {
  const plain = await median(5, async () => output.split('\n').filter((line) => KEYWORDS.test(line)))
  const { ms } = await median(5, () => shownOf({ command, exitCode: 0, output }))
  rows[name] = { ms: Math.round(ms), 'times the plain rule': Number((ms / plain.ms).toFixed(1)) }
}
console.table(rows)
console.log(`Lines that all differ take ${(rows['10 MB of lines that all differ']!.ms / rows['10 MB of one pattern']!.ms).toFixed(1)} times as long as one pattern (target 3).`)
