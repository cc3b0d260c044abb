import { type Block, placeLine } from './blocks.ts'
import type { Line } from './line.ts'
import { isDefinite } from './signals.ts'
import { templateOf, Vocabulary } from './words.ts'

/** How much of a block has been said before. */
export interface Echoes {
  /** Earlier blocks that differ from it only in numbers. */
  copies: number
  /** Earlier blocks whose cause does. */
  sameCauses: number
  sameText: boolean
  /** For a logged error with no word that earlier ones lacked: how many such there have been, past the first few. */
  rewordings: number
}

const FREE_REWORDINGS = 3

/** The result is to be called for each block in order. */
export function echoCounter(lines: readonly Line[]): (block: Block) => Echoes {
  const templates = new Map<number, number>()
  const causes = new Map<number, number>()
  const texts = new Map<string, number>()
  const vocabulary = new Vocabulary()
  let rewordings = 0
  return (block) => {
    const first = lines[block.start]!
    const cause = block.cause === block.start ? undefined : lines[block.cause]!
    const template = templateOf(block.signal.role === 'warning' ? gistOfWarning(first.body) : first.body)
    const causeTemplate = cause && templateOf(cause.body)
    const detail = block.detailed ? `\n${(cause ?? placeLine(lines, block))?.body ?? ''}` : ''
    const isRewording = block.signal.role === 'error' && !isDefinite(block.signal) && !vocabulary.learn(first.text, cause?.text ?? '')
    return {
      copies: seen(templates, template + (causeTemplate ?? 0)),
      sameCauses: seen(causes, (causeTemplate ?? template) + Number(block.detailed)),
      sameText: seen(texts, first.body + detail) > 0,
      rewordings: isRewording ? Math.max(0, ++rewordings - FREE_REWORDINGS) : 0,
    }
  }
}

/** A warning without its place and the names that it quotes. */
function gistOfWarning(body: string): string {
  return body.slice(Math.max(0, body.search(/warn/i))).replace(/['`‘"][^'`’" ]{1,80}['`’"]/g, '')
}

/** How often `key` was seen before this time. */
function seen<Key>(counts: Map<Key, number>, key: Key): number {
  const count = counts.get(key) ?? 0
  counts.set(key, count + 1)
  return count
}
