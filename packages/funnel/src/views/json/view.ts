import { readLines } from '../../text/lines.ts'
import { charsOf, note } from '../../text/notes.ts'
import { renderRows } from '../../text/rows.ts'
import { textOf } from '../../text/text.ts'
import { shareOf } from '../pack.ts'
import { selectPart } from '../parts.ts'
import { type Plan, planOf } from '../plan.ts'
import type { Limits, Output, Row, Selection } from '../types.ts'
import type { Json } from './index.ts'
import { outlineOf } from './shape.ts'

/** Lines of the spill that are curated as text: those before or after the JSON, or a string laid out inside it. */
interface Passage {
  part: Output
  plan: Plan
  offset: number
  heading?: string
}

/** Stands on a line's end before an unescaped string in the spill, and at the next line's start after it. */
const FENCE = '"""'
const MIN_SHAPE_SHARE = 0.35
const FAILURE_WEIGHT = 4

/** The JSON without its indentation if that fits. Or else its shape, then its long strings as text, between whatever was printed around it. */
export async function selectJson(output: Output, json: Json, limits: Limits, budgetChars: number): Promise<Selection> {
  const { source, root, from, to } = json
  const unindented = source.slice(from, to).trim().replace(/\r?\n\s*/g, '')
  const isAlone = !json.isSequence && json.texts.length === 0 && (source.slice(0, from) + source.slice(to)).trim() === ''
  if (isAlone && unindented.length <= budgetChars) return { rows: [note(unindented)], totalLines: await countLines(source), isUnindented: true }
  const { rewritten, blocks, lineAt } = await layOut(json)
  const around = (text: string, offset: number): Passage[] => {
    const part: Output = { text: textOf(text), failed: output.failed, gutter: output.gutter, lastQuotableLine: output.lastQuotableLine }
    return text === '' ? [] : [{ part, plan: planOf(part), offset }]
  }
  const before = around(source.slice(0, from), 0)
  const embedded = blocks.map((block) => ({ ...block, part: { ...block.part, clues: output.clues } }))
  const passages = [...before, ...embedded, ...around(source.slice(to), lineAt(root.end, root.lastLine))]

  const shared = `${source.slice(from, root.start).trim()} $ ${source.slice(root.end, to).trim()}`.trim()
  const label = shared === '$' || shared.length >= budgetChars / 2 ? [] : [`[printed as: ${shared}]`]
  const needed = passages.reduce((sum, passage) => sum + needOf(passage), 0)
  const texts = new Map(json.texts.map(({ node, value }) => [node, `text of ${value.length} chars, below`]))
  const shapeChars = shareOf(budgetChars, Infinity, needed, MIN_SHAPE_SHARE) - charsOf(label)
  const shape = [...label.map(note), ...outlineOf({ ...json, lineAt, texts }, shapeChars)]
  const views = await selectPassages(passages, output.clues, limits, budgetChars - renderRows(shape).length - 1)
  const rows = [...views.slice(0, before.length).flat(), ...shape, ...views.slice(before.length).flat()]
  return { rows, totalLines: await countLines(rewritten), spillText: blocks.length > 0 ? rewritten : undefined }
}

/** The source with each chosen string unescaped in its place, so that its lines can be cited and searched. */
async function layOut({ source, texts }: Json): Promise<{ rewritten: string; blocks: Passage[]; lineAt(at: number, line: number): number }> {
  const growth: { at: number; lines: number }[] = []
  const lineAt = (at: number, line: number): number => growth.reduce((sum, grown) => sum + (grown.at <= at ? grown.lines : 0), line)
  const blocks: Passage[] = []
  let rewritten = ''
  let copied = 0
  for (const { node, path, value, part, plan } of texts) {
    const offset = lineAt(node.start, node.line)
    const lines = await countLines(`${value}\n`)
    blocks.push({ part, plan, offset, heading: `[${path}, unescaped, from line ${offset + 1}]` })
    growth.push({ at: node.end, lines: lines + 1 - (node.lastLine - node.line) })
    rewritten += `${source.slice(copied, node.start)}${FENCE}\n${value}\n${FENCE}`
    copied = node.end
  }
  return { rewritten: rewritten + source.slice(copied), blocks, lineAt }
}

function needOf({ part, heading = '' }: Passage): number {
  return part.text.length + heading.length + 2
}

/** The shortest goes first and leaves what it does not need to the others. The text of a failure gets the largest share. */
async function selectPassages(passages: Passage[], clues: Output['clues'], limits: Limits, budgetChars: number): Promise<Row[][]> {
  const weightOf = ({ part }: Passage): number => (part.failed ? FAILURE_WEIGHT : 1)
  const views = new Map<Passage, Row[]>()
  let weights = passages.reduce((sum, passage) => sum + weightOf(passage), 0)
  let left = budgetChars
  for (const passage of passages.toSorted((a, b) => needOf(a) / weightOf(a) - needOf(b) / weightOf(b))) {
    const { part, plan, offset, heading } = passage
    const headings = heading === undefined ? [] : [heading]
    const share = shareOf(left, Infinity, Infinity, weightOf(passage) / weights)
    const { rows } = await selectPart({ ...part, clues }, plan, limits, share - charsOf(headings) - 1, offset)
    const view = [...headings.map(note), ...rows]
    const chars = renderRows(view, part.gutter).length + 1
    weights -= weightOf(passage)
    if (chars > share) continue
    views.set(passage, view)
    left -= chars
  }
  return passages.map((passage) => views.get(passage) ?? [])
}

async function countLines(text: string): Promise<number> {
  let count = 0
  for await (const { lines } of readLines({ text: textOf(text) })) count += lines.length
  return count
}
