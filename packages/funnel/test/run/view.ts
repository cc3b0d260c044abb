import { curate } from '../../src/views/index.ts'
import { renderRows } from '../../src/text/rows.ts'
import { limitsOf, outputOf } from '../curated.ts'

/** About what a notice and an exit marker take. */
export const RESERVED_CHARS = 250

export const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1))

/** A different word for each number. */
export const word = (n) => n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])

const textFrom = (lines) => (Array.isArray(lines) ? `${lines.join('\n')}\n` : lines)

/** Curates what a script printed, given as a text or as its lines, however short. It failed, unless `failed` says otherwise. */
export async function select(log, { stderr, limits = {}, ...facts } = {}) {
  const output = outputOf(textFrom(log), { command: './run.sh', failed: true, stderr: stderr && textFrom(stderr), ...facts })
  return (await curate(output, { ...limitsOf(), ...limits }, { resultChars: Infinity, reservedChars: RESERVED_CHARS })).view
}

export async function view(log, options = {}) {
  return renderRows((await select(log, options)).rows, options.gutter)
}

/** `lines` between two long stretches of routine output. */
export const buried = (lines, count = 1500) => [
  ...numbered(count, (n) => `compiling unit ${n} ok`),
  ...lines,
  ...numbered(count, (n) => `compiling unit ${count + n} ok`),
]
