// The words of a question, and where a text holds them. One regex finds how the words begin, so no other word of the text is ever stemmed.
import { beginningsOf, isUnspaced, stemOf, wordsOf } from '@dsh-context/shared/words'
import { phrase } from '../text.ts'

const MAX_WORDS = 100
const MAX_RUN_CHARS = 65
const MAX_REMEMBERED_RUNS = 20_000
/** Two words are related if one holds the other, and that one has this many letters. */
const RELATED_LETTERS = 4

/** What a word of the text counts for a word of the question: the same, `formset` in `inlineformset`, and `repro` for `reproduction`. */
const CREDITS = { same: 1, longer: 0.6, shorter: 0.4 }
/** A lone CJK character says less than a pair, and a preamble less than the sentence that asks. */
const WEIGHTS = { character: 0.4, preamble: 0.4, framing: 0.4, failureSign: 0.2 }
const ABOUT_USER = stemsOf('user rule instruction requirement constraint preference prefer want ask told said opinion decision decide allowed 用户 规则 要求 约定')
const ABOUT_FAILURE = stemsOf('fail failure error crash panic broke exception cause 失败 错误 报错 异常 原因')
/** Words that say what kind of answer is wanted, which the answer seldom has itself. "Root cause of the 503s" is about the 503s. */
const FRAMING = stemsOf('cause reason happen mention earlier previous exactly kind 原因 根本 之前')
/** A question about a failure also looks for these, so that of a long log it gets the lines that report one. */
const FAILURE_SIGNS = [...stemsOf('error fail fatal warn panic exception')]
const LAST_SENTENCE_ASKING = /(?<=[.!?]\s|[。！？])[^.!?。！？]+[?？]$/

export interface Word {
  stem: string
  /** A regex for how it may start in a text. */
  beginning: string
  weight: number
  /** False for a scrap such as the `x` or `86` of `x86`, or for a word such as `cause`, which ranks a text but is no reason to list it. */
  telling: boolean
}

export interface Credit {
  /** An index into `words`. */
  word: number
  credit: number
}

export class Question {
  readonly words: Word[]
  readonly phrase: RegExp
  /** Whether it asks what the user said or wants. */
  readonly isAboutUser: boolean
  readonly isAboutFailure: boolean
  #text: string
  #beginnings: RegExp
  #credits = new Map<string, Credit[]>()

  constructor(text: string) {
    // A long question comes to its point at the end.
    const stems = [...new Set(wordsOf(text.replace(/\broot(?= cause)/gi, '')).toReversed())].slice(0, MAX_WORDS).toReversed()
    const asking = wordsOf(LAST_SENTENCE_ASKING.exec(text)?.[0] ?? '')
    const standingAlone = new Set(text.split(/\W+/).map(stemOf))
    const isScrap = (stem: string): boolean => stem.length === 1 || (/^\w\w$/.test(stem) && !standingAlone.has(stem))
    const isTelling = (stem: string): boolean => !isScrap(stem) && !FRAMING.has(stem)
    const hasTelling = stems.some(isTelling)
    this.words = stems.map((stem) => {
      const [isPreamble, isFraming] = [asking.length > 0 && !asking.includes(stem), FRAMING.has(stem) || ABOUT_USER.has(stem)]
      const weight = (isUnspaced(stem) && isScrap(stem) ? WEIGHTS.character : 1) * (isPreamble ? WEIGHTS.preamble : 1) * (isFraming ? WEIGHTS.framing : 1)
      return { stem, beginning: beginningOf(stem), weight, telling: !hasTelling || isTelling(stem) }
    })
    this.isAboutUser = stems.some((stem) => ABOUT_USER.has(stem)) || /\b(?:should|must)\b/i.test(text)
    this.isAboutFailure = stems.some((stem) => ABOUT_FAILURE.has(stem))
    const signs = this.isAboutFailure ? FAILURE_SIGNS.filter((stem) => !stems.includes(stem)) : []
    this.words.push(...signs.map((stem) => ({ stem, beginning: beginningOf(stem), weight: WEIGHTS.failureSign, telling: false })))
    this.#text = text
    this.phrase = phrase(text)
    this.#beginnings = beginningsRegex(this.words)
  }

  /** The chosen words as the question spells them. CJK has none, since a pair of characters need not be a word. */
  writtenWords(isChosen: (word: number) => boolean): string[] {
    const chosen = new Set(this.words.filter(({ stem, telling }, word) => telling && !isUnspaced(stem) && !ABOUT_USER.has(stem) && isChosen(word)).map(({ stem }) => stem))
    return (this.#text.match(/[\p{L}\p{N}]+/gu) ?? []).filter((written) => wordsOf(written).length === 1 && chosen.delete(stemOf(written)))
  }

  /** Visits, in order, each word or identifier of the text that counts for words of the question. */
  forEachHit(text: string, visit: (credits: Credit[], start: number, end: number) => void): void {
    const beginnings = this.#beginnings
    beginnings.lastIndex = 0
    while (beginnings.test(text)) {
      let [start, end] = [beginnings.lastIndex - 1, beginnings.lastIndex]
      if (isSpacedLetter(text.charCodeAt(start))) {
        while (end - start < MAX_RUN_CHARS && isSpacedLetter(text.charCodeAt(start - 1))) start--
        while (isSpacedLetter(text.charCodeAt(end))) end++
        beginnings.lastIndex = end
      } else end++
      const credits = end - start < MAX_RUN_CHARS ? this.#creditsOf(text.slice(start, end)) : []
      if (credits.length > 0) visit(credits, start, end)
    }
  }

  #creditsOf(run: string): Credit[] {
    let credits = this.#credits.get(run)
    if (credits) return credits
    // A CJK run is a character and the one after it, which has a turn of its own.
    const stems = isUnspaced(run) ? [run[0]!, run] : wordsOf(run)
    credits = this.words.map(({ stem }, word) => ({ word, credit: creditFor(stem, stems) })).filter(({ credit }) => credit > 0)
    if (this.#credits.size >= MAX_REMEMBERED_RUNS) this.#credits.clear()
    this.#credits.set(run, credits)
    return credits
  }
}

/** Matches wherever a text may hold one of the words. */
export function beginningsRegex(words: Word[]): RegExp {
  return new RegExp([...new Set(words.map(({ beginning }) => beginning))].join('|') || '(?!)', 'gi')
}

/** Without lone CJK characters, which many other words share. */
function stemsOf(words: string): Set<string> {
  return new Set(wordsOf(words).filter((stem) => stem.length > 1))
}

function beginningOf(stem: string): string {
  if (isUnspaced(stem)) return stem[0]!
  return stem.length === 1 ? `(?<![a-z])${stem}(?![a-z])` : beginningsOf(stem, RELATED_LETTERS)
}

function creditFor(wanted: string, stems: string[]): number {
  if (stems.includes(wanted)) return CREDITS.same
  if (wanted.length < RELATED_LETTERS || /^\d/.test(wanted)) return 0
  if (stems.some((stem) => stem.includes(wanted))) return CREDITS.longer
  return stems.some((stem) => stem.length >= RELATED_LETTERS && wanted.startsWith(stem)) ? CREDITS.shorter : 0
}

/** A digit, an underscore, or a letter of a script that puts spaces between words. `wordsOf` has the last say. */
function isSpacedLetter(code: number): boolean {
  const lower = code | 0x20
  return (lower >= 0x61 && lower <= 0x7a) || (code >= 0x30 && code <= 0x39) || code === 0x5f || (code >= 0xc0 && code < 0x2000)
}
