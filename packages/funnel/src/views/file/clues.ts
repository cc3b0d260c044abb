// What the conversation says about one file: its names, its lines and its words.
import { forEachYielding, wordsOf, yielder } from '@dsh-context/shared'
import { fileNameOf } from '@dsh-context/shared/text'
import { reportOf } from '../../lines/read.ts'
import { FAILURE_WORD } from '../../text/clean.ts'
import { detach } from '../../text/lines.ts'
import { hitLocator } from '../data/hits.ts'
import type { Clue } from '../types.ts'
import { LINE_CHARS, reportsTrouble } from './landmarks.ts'

/** Each with the weight of its best clue. Lines are counted from 0. */
export interface Pointers {
  /** Names that the user or the model wrote as code, or that a failure reports. */
  names: Map<string, number>
  /** Lines that a stack trace or a message gives by their number. */
  cited: Map<number, number>
  /** Lines that a search found, or that a message quotes. */
  quoted: Map<number, number>
  /** The stems of all that was said. Their weights add up. */
  words: Map<string, number>
}

/** An older clue changed no view of the recorded sessions for the better, and costs time. */
const MIN_WEIGHT = 0.2
/** A tool's output weighs half as much as a message, but a failure or a stack trace in it is as good as the model's own word. */
const FAILURE_FACTOR = 2
const TOKEN = /[\p{L}_$][\p{L}\p{N}_$]+/gu
/** `parseArgs` and `parse_args` can only be names. `parse` may be just a word, unless it is written as code. */
const COMPOUND = /(?<![\w$])[\w$]{0,60}?(?:[a-z\d][A-Z]|[a-zA-Z\d]_[a-zA-Z\d])[\w$]*/g
const AS_CODE = /`(?:[\w$]+(?:\.|::))*([\w$]+)[`(]|\b(\w+)\(\)|\b[A-Z]\w+(?:\.|::|#)(\w+)|\b(?:function|method|class|property) (\w+)|\b(\w+) (?:function|method|class|property)\b/g
/** In the report of a failure, also `path.length`, `total(3)` and `'length'`. */
const IN_FAILURE = /[\w)\]>]\.(\w+)(?![\w.:/])|\b(\w+)\(|['"`](\w+)['"`]/g
const FAILED_CHECK = /^\s*[>E] |\b(?:assert|expect)|\.\w+:\d+: /i
const LINE_AFTER_PATH = /^(?::|", line |\(|#L|`? \(?lines? ~?)(\d+)/
const MIN_QUOTE_CHARS = 16
const MAX_FAILURE_LINES = 60
const MAX_KNOWN_TOKENS = 30_000

const knownStems = new Map<string, string[]>()

/** As `wordsOf`, but it remembers: a conversation comes back to the same few thousand tokens. */
export function stemsIn(text: string): string[] {
  if (knownStems.size > MAX_KNOWN_TOKENS) knownStems.clear()
  const stems: string[] = []
  for (const token of text.match(TOKEN) ?? []) {
    let known = knownStems.get(token)
    if (!known) knownStems.set(detach(token), (known = wordsOf(detach(token))))
    for (const stem of known) stems.push(stem)
  }
  return stems
}

/** `path` is given only where the lines have the file's own numbers. */
export async function pointersIn(clues: readonly Clue[], lines: readonly string[], path: string | undefined): Promise<Pointers> {
  const pointers: Pointers = { names: namesIn(clues), cited: new Map(), quoted: new Map(), words: new Map() }
  const fileName = path && fileNameOf(path)
  // A line that the file has twice gets the index -1.
  const lineWith = new Map<string, number>()
  for (const [at, text] of lines.map((line) => line.trim()).entries()) if (text.length >= MIN_QUOTE_CHARS) lineWith.set(text, lineWith.has(text) ? -1 : at)

  await forEachYielding(clues.filter(isTelling), yielder(), ({ text, weight, isOutput }) => {
    const locate = hitLocator(text.slice(0, 4000))
    for (const line of text.split('\n').map((each) => each.trim())) {
      const textAt = line.length < LINE_CHARS && /\d[:-]/.test(line) ? (locate(line)?.textAt ?? 0) : 0
      const [quote, numbered] = [line.slice(textAt).trim(), textAt > 0 ? Number(/(\d+)\D+$/.exec(line.slice(0, textAt))?.[1]) - 1 : -1]
      const at = numbered >= 0 && quote !== '' && lines[numbered]?.trim() === quote ? numbered : lineWith.get(quote)
      if (at !== undefined) raise(pointers.quoted, at, weight)
      else if (fileName && line.includes(fileName)) {
        for (const after of line.split(fileName).slice(1)) raise(pointers.cited, Number(LINE_AFTER_PATH.exec(after)?.[1] ?? 0) - 1, isOutput ? FAILURE_FACTOR * weight : weight)
      }
    }
    const counts = new Map<string, number>()
    for (const stem of isOutput ? [] : stemsIn(text)) counts.set(stem, (counts.get(stem) ?? 0) + 1)
    // The more words a clue has, the less each of them says.
    for (const [stem, count] of counts) pointers.words.set(stem, (pointers.words.get(stem) ?? 0) + (weight * (1 + Math.log(count))) / Math.sqrt(1 + counts.size / 30))
  })
  return pointers
}

function namesIn(clues: readonly Clue[]): Map<string, number> {
  const names = new Map<string, number>()
  for (const { text, weight, isOutput } of clues.filter(isTelling)) {
    const source = isOutput ? failuresIn(text) : text
    const asCode = [...source.matchAll(isOutput ? IN_FAILURE : AS_CODE)].map((match) => match.slice(1).join(''))
    for (const name of [...asCode, ...(source.match(COMPOUND) ?? [])]) raise(names, name, isOutput ? FAILURE_FACTOR * weight : weight)
  }
  return names
}

/** Another file that was read is full of calls and errors, and points at nothing. */
function isTelling({ text, weight, isOutput }: Clue): boolean {
  return weight * (isOutput ? FAILURE_FACTOR : 1) >= MIN_WEIGHT && !(isOutput && text.startsWith('<path>'))
}

/** The lines that report a failure or quote the check that failed, if the output has any failure. */
function failuresIn(output: string): string {
  const lines = FAILURE_WORD.test(output) || output.includes('FAIL') ? output.split('\n') : []
  const suspects = lines.filter((line) => line.length < LINE_CHARS && (FAILURE_WORD.test(line) || line.includes('FAIL') || FAILED_CHECK.test(line))).slice(0, MAX_FAILURE_LINES)
  return suspects.some(reportsTrouble) ? suspects.filter((line) => FAILED_CHECK.test(line) || reportOf(line)).join('\n') : ''
}

function raise<Key>(weights: Map<Key, number>, key: Key, weight: number): void {
  if (weight > (weights.get(key) ?? 0)) weights.set(key, weight)
}
