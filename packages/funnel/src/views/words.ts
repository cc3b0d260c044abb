// Splits a line into words, and tells its wording from its values. All that views mean by "alike" starts here.

/** The rest of a longer line counts as one more word. */
const MAX_WORDS = 40
/** After this many numbers, the rest of a row is one name, and counts as one word. */
const FIGURES_BEFORE_NAME = 4
/** Stands for any word that has a digit or a slash in it: a number, a time, an id or a path. */
export const VALUE = 1
/** The form of a long hexadecimal word, such as a commit or an address, whose letters mean as little as its digits. */
const HASH_FORM = 2
const MIN_HASH_CHARS = 7

const [SEPARATOR, HEX_LETTER, LETTER, DIGIT, SLASH, SIGN, COLON, WIDE] = [0, 1, 2, 3, 4, 5, 6, 7]
const FIGURE = 1 << DIGIT | 1 << SIGN | 1 << SLASH
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) =>
  [/[\s=,;|()[\]{}"'`]/, /[a-fx]/i, /[a-z]/i, /\d/, /[/\\]/, /[^:]/, /:/].findIndex((members) => members.test(String.fromCharCode(code))),
)

function classOf(code: number): number {
  if (code < 128) return CLASSES[code]!
  // Lines that draw boxes and trees, and Chinese punctuation, part words.
  if ((code >= 0x2500 && code < 0x2580) || (code >= 0x3000 && code < 0x3020) || (code >= 0xff00 && code < 0xff20)) return SEPARATOR
  return code >= 0x2e80 ? WIDE : LETTER
}

/** The words of one line. It is reused from line to line, since a large output has millions. */
export class Words {
  text = ''
  count = 0
  /** Lines that differ only in their values have the same shape. A line with no letter or digit has the shape 0. */
  shape = 0
  readonly starts = new Int32Array(MAX_WORDS)
  readonly ends = new Int32Array(MAX_WORDS)
  /** For each word, a hash of it; a hash of it without its digits, which `12ms` and `450ms` share; and its hash or `VALUE`. */
  readonly exact = new Int32Array(MAX_WORDS)
  readonly forms = new Int32Array(MAX_WORDS)
  readonly masked = new Int32Array(MAX_WORDS)

  split(line: string): this {
    // An arrow parts an old value from a new one.
    const text = line.includes('->') ? line.replace(/(?<=\w)->/g, '  ') : line
    const { length } = text
    let [count, shape, allClasses, lastWord] = [0, 0, 0, MAX_WORDS - 1]
    for (let at = 0; at < length; ) {
      let kind = classOf(text.charCodeAt(at))
      if (kind === SEPARATOR || kind === COLON) {
        at++
        continue
      }
      const start = at
      const isWide = kind === WIDE
      let [exact, form, classes, previous] = [0, 0, 0, SEPARATOR]
      for (; at < length; at++, previous = kind) {
        const code = text.charCodeAt(at)
        kind = classOf(code)
        // A colon stays inside a time, and Chinese has no blanks to part it from a number.
        const isEnd = kind === SEPARATOR || (kind === WIDE) !== isWide || (kind === COLON && (previous !== DIGIT || classOf(text.charCodeAt(at + 1) | 0) !== DIGIT))
        if (isEnd && count < lastWord) break
        if (count >= FIGURES_BEFORE_NAME && kind === LETTER && (allClasses & ~FIGURE) === 0 && lastWord > count) lastWord = count
        exact = (Math.imul(exact, 31) + code) | 0
        if (kind !== DIGIT || previous !== DIGIT) form = (Math.imul(form, 31) + (kind === DIGIT ? 48 : code)) | 0
        classes |= 1 << kind
      }
      const isValue = (classes & (1 << DIGIT | 1 << SLASH)) !== 0 && at - start > Number(previous === SLASH)
      const isHash = at - start >= MIN_HASH_CHARS && (classes & ~(1 << DIGIT | 1 << HEX_LETTER)) === 0 && isValue
      this.starts[count] = start
      this.ends[count] = at
      this.exact[count] = exact
      this.forms[count] = isHash ? HASH_FORM : form
      this.masked[count] = count === MAX_WORDS - 1 ? form : isValue || count === lastWord ? VALUE : exact
      shape = (Math.imul(shape, 0x01000193) + this.masked[count++]! + 7) | 0
      allClasses |= classes
    }
    this.text = line
    this.count = count
    this.shape = allClasses & ~(1 << SIGN | 1 << SLASH | 1 << COLON) ? shape | 1 << 30 : 0
    return this
  }

  /** A copy of its masked words. */
  wording(): number[] {
    const wording: number[] = []
    for (let at = 0; at < this.count; at++) wording.push(this.masked[at]!)
    return wording
  }

  at(index: number): string {
    return this.text.slice(this.starts[index], this.ends[index])
  }
}

const scratch = new Words()

export function shapeOf(text: string): number {
  return scratch.split(text).shape
}

export function wordAt(text: string, index: number): string {
  return scratch.split(text).at(index)
}

export function wordingOf(text: string): number[] {
  return scratch.split(text).wording()
}

const MEASURE = /^[$+]?(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?:([nuµmkKMGT]?)i?(?:[sBb]|sec)?|[%x])\.?$/
const SCALES: Record<string, number> = { n: 1e-9, u: 1e-6, µ: 1e-6, m: 1e-3, k: 1e3, K: 1e3, M: 1e6, G: 1e9, T: 1e12 }

/** The amount that a word states, so that `1.2G` is more than `800M` and `2s` more than `450ms`. Any other word gives NaN. */
export function amountOf(word: string): number {
  if (word.charCodeAt(word.length - 1) <= 57 && word.charCodeAt(1) !== 120 && !Number.isNaN(+word)) return +word
  const match = MEASURE.exec(word)
  // A lone `m` is as likely minutes as thousandths.
  return match ? Number(match[1]) * (word.endsWith('m') ? 1 : (SCALES[match[2] ?? ''] ?? 1)) : NaN
}
