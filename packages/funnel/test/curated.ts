import { Config } from '../src/config.ts'
import { settingsFor } from '../src/settings.ts'
import { curate } from '../src/views/index.ts'
import { renderRows } from '../src/text/rows.ts'
import { textOf } from '../src/text/text.ts'
import type { Output } from '../src/views/types.ts'

export type Facts = Omit<Output, 'text' | 'stderr'> & { stderr?: string }

export const lines = (count: number, line: (n: number) => string) => Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join('')

export const limitsOf = (config = {}) => settingsFor(Config.parse(config))

export function outputOf(text: string, { stderr, ...facts }: Facts = {}): Output {
  return { ...facts, text: textOf(text), stderr: stderr ? textOf(stderr) : undefined }
}

/** The view of a text that must not pass whole, with its rows rendered as `text`. */
export async function curated(text: string, facts: Facts = {}, config = {}) {
  const view = await viewOf(text, facts, config)
  if (!view) throw new Error('the text passed whole')
  return { ...view, text: renderRows(view.rows, facts.gutter) }
}

export async function viewOf(text: string, facts: Facts = {}, config = {}) {
  const { view, kind, why } = await curate(outputOf(text, facts), limitsOf(config), { resultChars: text.length + (facts.stderr?.length ?? 0), reservedChars: 0 })
  return view && { ...view, kind, why }
}

export const python = (functions: number) =>
  `import os\n\n${lines(functions, (n) => `def check_${n}(value):\n    assert value, 'error ${n}'\n    if value < ${n * 7}:\n        raise ValueError('failed')\n`)}`
