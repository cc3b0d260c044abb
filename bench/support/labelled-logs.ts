// The labelled CI logs and their scorer, which lie beside the repository and are no part of it.
import { existsSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { Config } from '../../packages/funnel/src/config.ts'
import { settingsFor } from '../../packages/funnel/src/settings.ts'
import { curate } from '../../packages/funnel/src/views/index.ts'
import { renderRows } from '../../packages/funnel/src/text/rows.ts'
import { textOf } from '../../packages/funnel/src/text/text.ts'

export interface LabelledLog {
  id: string
  set: string
  log: string
  evidence: string[]
}

export interface Labelled {
  logs: LabelledLog[]
  recall(evidence: string[], view: string): number
}

const EVIDENCE = new URL('../../../shared/evidence/', import.meta.url)
/** About what the notice and the exit marker take through the real host. */
export const RESERVED_CHARS = 250
export const KEYWORDS = /error|warn|fail|fatal|exception|assert|denied|panic/i

/** Says so and returns undefined if the data is absent. */
export async function readLabelled(): Promise<Labelled | undefined> {
  const file = new URL('dev-logs.jsonl.gz', EVIDENCE)
  if (!existsSync(file)) {
    console.log('The labelled logs are not in ../shared/evidence, so nothing is measured on them.')
    return undefined
  }
  const { readCases, recall } = await import(new URL('score.mjs', EVIDENCE).href)
  return { logs: readCases(fileURLToPath(file)), recall }
}

/** What funnel shows of a failed command's output, by the default config at this size. */
export function funnelAt(maxChars: number): (log: string) => Promise<string> {
  const limits = settingsFor(Config.parse({ maxChars }))
  return async (log) => {
    const { view } = await curate({ text: textOf(log), failed: true }, limits, { resultChars: log.length, reservedChars: RESERVED_CHARS })
    return view ? renderRows(view.rows) : log
  }
}
