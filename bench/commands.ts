// The time to read a command, and how it grows with the command's length.
import { type Dialect, readCommand } from '../packages/funnel/src/command/index.ts'

const SHORT_CHARS = 2 ** 12
const GROWTH = 16
const MIN_MICROSECONDS = 200_000

const EVERYDAY: [Dialect, string][] = [
  ['bash', "cd app && timeout 600 npm test 2>&1 | grep -v passed | sed -n '1,200p'"],
  ['pwsh', '$l = Get-Content make.log; for ($i = 100; $i -le 250; $i++) { "{0,5}: {1}" -f ($i + 1), $l[$i] }'],
]

/** An opening, and a piece that is repeated after it. */
const LONG: [Dialect, string, string][] = [
  ['bash', "cat > a.py <<'EOF'\n", 'print("a | b")\n'],
  ['bash', '', 'grep -n word src/file.ts | head -n 20\n'],
  ['bash', 'cat ', 'file.ts '],
  ['bash', 'echo ', '"$a'],
  ['bash', 'sed -n ', '1,2p\\;'],
  ['bash', '', 'a <<b '],
  ['bash', '', ' '],
  ['pwsh', "@'\n", 'print("a | b")\n'],
  ['pwsh', '', 'gc src/file.ts | ? { $_ -match "a" }\n'],
  ['pwsh', 'gc a | ? { ', '$_ -match "a" -or '],
  ['pwsh', 'gc ', 'a.ts, '],
  ['pwsh', '$a = gc a; $a', '[1..2]'],
  ['pwsh', '', '\n '],
]

/** The CPU clock ticks in milliseconds, so the command is read over and over. */
function cpuMicroseconds(text: string, dialect: Dialect): number {
  const start = process.threadCpuUsage()
  for (let runs = 1; ; runs *= 2) {
    for (let run = runs >> 1; run < runs; run++) readCommand(text, dialect)
    const { user, system } = process.threadCpuUsage(start)
    if (user + system > MIN_MICROSECONDS) return (user + system) / runs
  }
}

console.table(EVERYDAY.map(([dialect, text]) => ({ dialect, chars: text.length, 'CPU µs': Math.round(cpuMicroseconds(text, dialect)) })))
console.table(
  LONG.map(([dialect, opening, piece]) => {
    const timeOf = (chars: number): number => cpuMicroseconds(opening + piece.repeat(chars / piece.length), dialect)
    const [short, long] = [timeOf(SHORT_CHARS), timeOf(SHORT_CHARS * GROWTH)]
    return { dialect, piece: JSON.stringify(piece), 'CPU ms for 64 KiB': Number((long / 1000).toFixed(1)), [`times that for 1/${GROWTH} of it`]: Number((long / short).toFixed(1)) }
  }),
)
