// The words of a text, and the formula (BM25) that ranks texts by the words that they share with a question.
import { stemmer } from 'stemmer'

/** Chinese, Japanese and Korean are not written with a space after each word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u')
const RUN = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_])+`, 'gu')
/** `parseHTTPHeader2` has the parts parse, HTTP, Header and 2. */
const PART = /\p{N}+|\p{Lu}+s?(?![\p{Ll}\p{M}])|\p{Lu}?[\p{Ll}\p{Lm}\p{Lo}\p{M}]+/gu
const MAX_WORD_CHARS = 64

const STOP_WORDS = new Set(
  `a about above after again all also am an and any are as at be because been before being between both but by can could d did didn do does
  doesn doing don during each for from had has have having he her here hers him his how i if in into is isn it its just ll m many me might
  more most much must my no nor not of off on once only or other our ours out over own re s same shall she should so some such t than that the
  their them then there these they this those through to too under until up us ve very was wasn we were what when where whether which while
  who whom whose why will with would you your
  的 了 是 在 我 你 他 她 它 们 这 那 个 吗 呢 啊 吧 呀 和 与 就 都 也
  什 么 怎 哪 谁 什么 怎么 哪个 哪些 多少 这个 那个 我们 我的`.split(/\s+/),
)

/** Past forms that no rule of stemming leads back to their verb. */
const IRREGULAR = new Map(
  `began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build came:come caught:catch chose:choose chosen:choose
  drew:draw felt:feel found:find gave:give given:give gone:go got:get held:hold kept:keep lost:lose made:make met:meet paid:pay ran:run
  said:say saw:see seen:see sent:send spent:spend taken:take taught:teach thought:think threw:throw thrown:throw told:tell took:take
  went:go won:win written:write wrote:write`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [string, string]),
)

/** How soon more of the same word stops adding to a score, and how much a text's length counts against it. */
const SATURATION = 1.2
const LENGTH_PENALTY = 0.75

/** The form in which a word is compared: `Caching` and `caches` both give `cach`. */
export function stemOf(word: string): string {
  const lower = word.toLowerCase()
  return stemmer(IRREGULAR.get(lower) ?? lower)
}

/** A regex for how each word with this stem begins, in at most `letters` letters. `city` has the stem `citi`, and `making` has `make`. */
export function beginningsOf(stem: string, letters: number): string {
  const start = [...stem].slice(0, letters).join('')
  const regular = start === stem ? start.replace(/(?<=..)[iy]$/, '[iy]').replace(/(?<=..)e$/, '[ei]') : start
  return [regular, ...[...IRREGULAR.keys()].filter((form) => stemOf(form) === stem)].join('|')
}

export function isUnspaced(text: string): boolean {
  return STARTS_UNSPACED.test(text)
}

/** Calls `visit` with each part of each identifier or word as it is written, and each CJK character and pair. Stop words are left out. */
function forEachWord(text: string, visit: (word: string) => void): void {
  const unlessStopWord = (word: string): void => void (STOP_WORDS.has(word.toLowerCase()) || visit(word))
  for (const [run, unspaced] of text.matchAll(RUN)) {
    if (unspaced) {
      const characters = [...unspaced]
      for (const [index, character] of characters.entries()) {
        unlessStopWord(character)
        if (index > 0) unlessStopWord(characters[index - 1] + character)
      }
    } else if (run.length <= MAX_WORD_CHARS) {
      const parts = run.match(PART) ?? []
      parts.forEach(unlessStopWord)
      if (parts.length > 1) visit(parts.join(''))
    }
  }
}

/** Stems, in order and with repeats. An identifier also counts whole: `src/parseArgs` gives `src`, `pars`, `arg` and `parsearg`. */
export function wordsOf(text: string): string[] {
  const stems: string[] = []
  forEachWord(text, (word) => stems.push(stemOf(word)))
  return stems
}

/** What a word is worth, where `textsWithWord` of `texts` hold it. */
export function rarity(textsWithWord: number, texts: number): number {
  return Math.log(1 + (texts - textsWithWord + 0.5) / (textsWithWord + 0.5))
}

/** How much a text is about a word that it holds `count` times: 1 for once, in a text of the average length. A score is the sum of rarity × prominence. */
export function prominence(count: number, lengthOverAverage: number): number {
  return (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * lengthOverAverage))
}

/** The score of each text, given as its `wordsOf`, for a question whose stems have these weights. */
export function scoreTexts(texts: string[][], weights: Map<string, number>): number[] {
  const averageLength = texts.reduce((sum, words) => sum + words.length, 0) / texts.length
  const counts = texts.map((words) => tally(words.filter((word) => weights.has(word))))
  const textsWith = tally(counts.flatMap((count) => [...count.keys()]))
  return counts.map((count, index) => {
    const length = texts[index]!.length / averageLength
    return [...count].reduce((sum, [word, times]) => sum + weights.get(word)! * rarity(textsWith.get(word)!, texts.length) * prominence(times, length), 0)
  })
}

function tally(words: string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1)
  return counts
}
