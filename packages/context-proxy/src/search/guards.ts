// A spill may hold text that no other plugin's guard has seen, and JSON's escapes would hide it from a guard's patterns.
// So guards get each passage as plain text, with the lines around it. Only what they let through goes into the JSON.
import { bestPassageOfPiece, excerptOf, linesAround } from './passage.ts'
import { Question } from './question.ts'
import type { RankedHit } from './ranked.ts'
import { narrowed } from './spills.ts'

/** The host cuts a result of over 50,000 bytes. Once the surroundings on a page come to this, a passage is only the lines with its words. */
const MAX_SURROUNDING_BYTES = 24_000
const MAX_KEPT_SURROUNDINGS = 256
const SECTION = /\n\[passage (\d+)\]\n([^]*?)\n\[end of passage\]/g
const PLACEHOLDER = /"text":"\[passage (\d+)\]"/g

interface Page {
  matches: { citation: string; text: string }[]
}

/** The latest, by citation. The host renders a copy of the value, so nothing can be hung on that. */
const surroundings = new Map<string, string>()

export function withinGuardsReach(hits: RankedHit[]): RankedHit[] {
  let bytes = 0
  return hits.map((hit) => {
    const { file, text, firstLine = 1, passage } = hit
    if (!file || !passage || (bytes += Buffer.byteLength(text)) <= MAX_SURROUNDING_BYTES) return hit
    return { ...hit, ...narrowed({ file, text, firstLine, passage }, linesAround(text, passage)) }
  })
}

export function keepForGuards(citation: string, text: string): void {
  surroundings.delete(citation)
  surroundings.set(citation, text)
  if (surroundings.size > MAX_KEPT_SURROUNDINGS) surroundings.delete(surroundings.keys().next().value!)
}

export function renderForGuards(page: Page): string {
  let sections = ''
  const matches = page.matches.map((match, index) => {
    if (match.citation.startsWith('session:')) return match
    sections += `\n[passage ${index}]\n${surroundings.get(match.citation) ?? match.text}\n[end of passage]`
    return { ...match, text: `[passage ${index}]` }
  })
  return JSON.stringify({ ...page, matches }) + sections
}

/** The JSON for the model, from what guards made of `renderForGuards`. Whatever else they wrote stays. */
export function afterGuards(guarded: string, page: Page, asked: string): string {
  const letThrough = new Map([...guarded.matchAll(SECTION)].map(([, index, text]) => [index, text!]))
  return guarded.replace(SECTION, '').replace(PLACEHOLDER, (_, index: string) => {
    const text = survivorOf(page.matches[Number(index)]?.text ?? '', letThrough.get(index) ?? '', asked)
    return `"text":${JSON.stringify(text)}`
  })
}

function survivorOf(shown: string, letThrough: string, asked: string): string {
  if (letThrough.includes(shown.replace(/^…|…$/g, ''))) return shown
  const question = new Question(asked)
  const passage = bestPassageOfPiece(letThrough, { question, worth: question.words.map(({ weight }) => weight) })
  return passage ? excerptOf(letThrough, passage, shown.length).text : '…'
}
