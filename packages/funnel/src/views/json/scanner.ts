import { setImmediate } from 'node:timers/promises'
import type { Text } from '../types.ts'
import { type JsonNode, newNode, Pruner } from './tree.ts'

/** JSON among other lines: one value, or several in a row, as in JSON Lines. */
export interface FoundJson {
  /** For several values, an array that stands for them. */
  root: JsonNode
  isSequence: boolean
  /** Where its first line starts and its last line ends, line break included. A short label may share those lines. */
  from: number
  to: number
}

/** Deeper JSON is shown as plain text. */
const MAX_DEPTH = 200
const TURN_CHARS = 16_384

// Nothing follows the repetition, so it never backtracks; its bounds let a long string be read in turns.
const STRING_STEP = /(?:[^"\\\0-\x1f]{1,1024}|\\["\\/bfnrt]|\\u[\da-fA-F]{4}){1,64}/y
// Python writes NaN and Infinity into its JSON.
const LITERAL = /-?(?:(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|Infinity)|true|false|null|NaN/y

const OPENER = '(?=\\{\\s{0,80}"|\\[\\s{0,80}(?:[{["]|-?\\d[\\d.]{0,40}\\s{0,80},|true|false|null))'
const LABEL = '[^\\n{[]{0,80}'
const LABEL_THEN_OPENER = new RegExp(LABEL + OPENER, 'y')
const LINE_WITH_OPENER = new RegExp(`^${LABEL}${OPENER}`, 'm')
const BLANK_LINE = /[ \t\r]*(?:\n|$)/y
const MAX_SUFFIX_CHARS = 80

/** Whether a text starts or ends as one that holds JSON does. Only then is it read whole. */
export function mayHoldJson({ head, tail }: Text): boolean {
  return LINE_WITH_OPENER.test(head.slice(0, 2000)) || /["\d\]}el\n][\]}]\r?$/m.test(tail.slice(-400))
}

/** The longest stretch of JSON in a text. The values at the offsets `named` are kept, wherever they stand. */
export async function findJson(source: string, named: number[]): Promise<FoundJson | undefined> {
  const scanner = new Scanner(source, named)
  let best: FoundJson | undefined
  let run: FoundJson | undefined
  for (; scanner.at < source.length; scanner.line++) {
    if (scanner.isTurnDue) await scanner.takeTurn()
    if (scanner.skip(BLANK_LINE)) continue
    const from = scanner.at
    const hasOpener = scanner.skip(LABEL_THEN_OPENER)
    if (scanner.at > from) run = undefined
    const value = hasOpener ? await scanner.value(run?.root.count ?? 0) : undefined
    const to = source.indexOf('\n', scanner.at) + 1 || source.length
    scanner.at = to
    if (!value || to - value.end > MAX_SUFFIX_CHARS) {
      run = undefined
      continue
    }
    run ??= { root: newNode('array', 0, value.start, value.line), isSequence: true, from, to }
    scanner.pruner.adopt(run.root, value)
    run.root.end = value.end
    run.root.lastLine = value.lastLine
    run.to = to
    if (!best || to - run.from > best.to - best.from) best = run
    if (source.slice(value.end, to).trim() !== '') run = undefined
  }
  return best?.root.count === 1 ? { ...best, root: best.root.children[0]!, isSequence: false } : best
}

/** Reads JSON values out of a text, giving the event loop turns. `JSON.parse` would block it, round big numbers and keep everything. */
export class Scanner {
  at = 0
  line = 1
  readonly pruner: Pruner
  readonly #source: string
  #nextTurn = TURN_CHARS

  constructor(source: string, named: number[] = []) {
    this.#source = source
    this.pruner = new Pruner(source, named)
  }

  get isTurnDue(): boolean {
    return this.at >= this.#nextTurn
  }

  async takeTurn(): Promise<void> {
    this.#nextTurn = this.at + TURN_CHARS
    await setImmediate()
  }

  /** Moves past a sticky pattern that holds no line break, and tells whether it was there. */
  skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at
    const isThere = pattern.test(this.#source)
    if (isThere) this.at = pattern.lastIndex
    return isThere
  }

  /** The value that starts here. Where there is none, the scanner is left at the fault. */
  async value(rootKey: number): Promise<JsonNode | undefined> {
    const open: JsonNode[] = []
    let key: JsonNode['key'] = rootKey
    let expected: 'value' | 'key' | 'colon' | 'comma' = 'value'
    for (;;) {
      if (this.isTurnDue) await this.takeTurn()
      const parent = open.at(-1)
      const start = this.at
      const char = this.#source[this.at++]
      let done: JsonNode | undefined
      if (char === '\n') this.line++
      else if (char === ' ' || char === '\t' || char === '\r') continue
      else if (char === ':' && expected === 'colon') expected = 'value'
      else if (char === ',' && expected === 'comma') expected = parent!.type === 'object' ? 'key' : 'value'
      else if (parent && char === (parent.type === 'object' ? '}' : ']') && mayClose(parent, expected)) done = open.pop()
      else if (char === '"' && (expected === 'key' || expected === 'value')) {
        while (this.skip(STRING_STEP)) if (this.isTurnDue) await this.takeTurn()
        if (this.#source[this.at] !== '"') return undefined
        this.at++
        if (expected === 'value') done = newNode('string', keyIn(parent, key), start, this.line)
        else [key, expected] = [this.#source.slice(start, this.at), 'colon']
      } else if ((char === '{' || char === '[') && expected === 'value' && open.length < MAX_DEPTH) {
        open.push(newNode(char === '{' ? 'object' : 'array', keyIn(parent, key), start, this.line))
        if (char === '{') expected = 'key'
      } else {
        this.at = start
        if (expected !== 'value' || !this.skip(LITERAL)) return undefined
        done = newNode('literal', keyIn(parent, key), start, this.line)
      }
      if (!done) continue
      done.end = this.at
      done.lastLine = this.line
      if (open.length === 0) return done
      this.pruner.adopt(open.at(-1)!, done)
      expected = 'comma'
    }
  }
}

function keyIn(parent: JsonNode | undefined, key: JsonNode['key']): JsonNode['key'] {
  return parent?.type === 'array' ? parent.count : key
}

function mayClose({ type, count }: JsonNode, expected: string): boolean {
  return expected === 'comma' || (count === 0 && expected === (type === 'object' ? 'key' : 'value'))
}
