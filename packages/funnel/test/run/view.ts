import { Config, settingsFor } from '../../src/config.ts'
import { selectRun } from '../../src/views/run/index.ts'
import { renderRows } from '../../src/text/rows.ts'
import { textOf } from '../../src/text/text.ts'

/** The default maxChars, less a notice and an exit marker. */
export const BUDGET = 3750

export const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1))

/** A different word for each number. */
export const word = (n) => n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])

const textFrom = (lines) => textOf(Array.isArray(lines) ? `${lines.join('\n')}\n` : lines)

/** Selects from a log, given as a text or as its lines. The run failed, unless `failed` says otherwise. */
export function select(log, { stderr, budget = BUDGET, limits = {}, ...facts } = {}) {
  const output = { text: textFrom(log), stderr: stderr ? textFrom(stderr) : undefined, failed: true, ...facts }
  return selectRun(output, { ...settingsFor(Config.parse({})), ...limits }, budget)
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
