// Input at and past each stated limit, through the built command line, under a cap on memory and time.
import { spawnSync } from 'node:child_process'
import { createCipheriv } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { REPO, scratchFolder } from '../e2e/harness/scratch.ts'

interface Trial {
  name: string
  input(): string | Buffer
  flags?: string[]
  /** It must exit 2 with one line. Any other trial must give a view within the largest default cap. */
  refused?: boolean
}

const HEAP_MB = 128
const TIME_CAP_MS = 120_000
const MAX_VIEW_CHARS = 16_000
const BYTES = 16 * 2 ** 20
const FAILED = ['--exit-code', '1']

const filled = (piece: string, bytes: number = BYTES): Buffer => Buffer.alloc(bytes, piece)
const buildLog = (bytes: number): Buffer => filled('compiling unit 1 ok\nlinking part 22\nchecking 333\n', bytes)
const seededNoise = (): Buffer => createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(BYTES))

/** The first is the yardstick. */
const TRIALS: Trial[] = [
  { name: 'a build log', input: () => buildLog(BYTES), flags: FAILED },
  { name: 'a build log of twice the heap', input: () => buildLog(2 * HEAP_MB * 2 ** 20), flags: FAILED },
  { name: 'one line of twice the heap', input: () => filled('lorem ipsum ', 2 * HEAP_MB * 2 ** 20), flags: FAILED },
  { name: 'random bytes', input: seededNoise, flags: FAILED },
  { name: 'unfinished colour codes', input: () => filled(`error ${'\x1b[1;'.repeat(5000)}\n`), flags: FAILED },
  { name: 'long runs of blanks', input: () => filled(`error:${' '.repeat(60_000)}x\n`), flags: FAILED },
  { name: 'JSON a million levels deep', input: () => '['.repeat(1e6) + ']'.repeat(1e6) },
  { name: 'JSON just under 8 MiB', input: () => `[${'{"a":[1]},'.repeat(830_000)}0]` },
  { name: 'JSON over 8 MiB', input: () => `[${'{"a":[1]},'.repeat(1_700_000)}0]` },
  { name: 'a million declarations', input: () => filled('def f(x):\n  x=1\n'), flags: ['--command', 'cat a.py'] },
  { name: 'the keep pattern (a+)+$', input: () => filled(`${'a'.repeat(5000)}!\n`), flags: [...FAILED, '--keep-patterns', '(a+)+$'] },
  { name: 'a keep pattern of 501 characters', input: () => buildLog(BYTES), flags: ['--keep-patterns', 'a'.repeat(501)], refused: true },
]

const file = join(scratchFolder('limits'), 'input')
const command = [`--max-old-space-size=${HEAP_MB}`, join(REPO, 'packages/funnel/dist/cli.js'), 'view', '--no-spill', file]
let yardstickMs: number | undefined
console.log(`With a heap of ${HEAP_MB} MB and ${TIME_CAP_MS / 1000} s each. Times are multiples of the first.`)
for (const { name, input, flags = [], refused } of TRIALS) {
  const content = input()
  writeFileSync(file, content)
  const start = performance.now()
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, [...command, ...flags], { encoding: 'utf8', timeout: TIME_CAP_MS })
  const ms = performance.now() - start
  yardstickMs ??= ms
  const held = refused ? status === 2 && /^.+\n$/.test(stderr) : status === 0 && stdout.length <= MAX_VIEW_CHARS
  if (!held) process.exitCode = 1
  const outcome = held ? (refused ? 'refused' : `a view of ${stdout.length}`) : `FAILED (${signal ?? status})`
  console.log(`${name.padEnd(34)}${(content.length / 2 ** 20).toFixed(0).padStart(4)} MiB${(ms / yardstickMs).toFixed(1).padStart(7)}x  ${outcome}`)
}
