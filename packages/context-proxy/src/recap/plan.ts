// Shares the room on a recap's first page among the user's messages.
import { charBoundary, type Span, WHOLE_MESSAGE_CHARS } from '../text.ts'
import type { Message } from './messages.ts'

const MAX_WORDS_CHARS = 16_000
/** About what a message's line of JSON takes, and the row that stands for a middle. */
const FACTS_CHARS = 60
const GAP_CHARS = 45
/** What a long message keeps of its two ends: this much before a shorter one of them comes whole, and never less than the least. */
const KEPT_CHARS = { usually: 1500, least: 300 }
/** A cut may move by this share of an end, to fall between lines or words. */
const CUT_LEEWAY = 0.2

/** It is made of numbers, so that a cursor can carry it to the pages that give the rest. */
export interface Plan {
  /** The first page has this many messages, the oldest. */
  count: number
  /** The longest of them, this many, lose their middles. */
  cut: number
  /** Each of those keeps this many characters. */
  kept: number
}

/** As many whole messages as possible, in `room` characters with their lines of JSON. */
export function planFor(messages: Message[], room: number): Plan {
  const long: number[] = []
  let [wordsLeft, roomLeft, count] = [MAX_WORDS_CHARS, room, 0]
  for (const { text, question = '' } of messages) {
    const isLong = text.length > WHOLE_MESSAGE_CHARS
    const words = isLong ? KEPT_CHARS.least : text.length
    const chars = words + FACTS_CHARS + question.length + (isLong ? GAP_CHARS : 0)
    if (words > wordsLeft || chars > roomLeft) break
    wordsLeft -= words
    roomLeft -= chars
    count++
    if (isLong) long.push(text.length)
  }
  let forLong = Math.min(wordsLeft, roomLeft) + long.length * KEPT_CHARS.least
  const longestFirst = long.toSorted((a, b) => b - a)
  while (longestFirst.length > 0 && longestFirst.at(-1)! + (longestFirst.length - 1) * KEPT_CHARS.usually <= forLong) forLong -= longestFirst.pop()!
  return { count, cut: longestFirst.length, kept: Math.floor(forLong / Math.max(1, longestFirst.length)) }
}

/** What a plan leaves out of each message that it cuts, in the order of the messages. */
export function middlesOf(messages: Message[], { count, cut, kept }: Plan): Map<Message, Span> {
  const shown = messages.slice(0, count)
  const longest = new Set(shown.toSorted((a, b) => b.text.length - a.text.length).slice(0, cut))
  return new Map(shown.filter((message) => longest.has(message)).map((message) => [message, middleOf(message.text, Math.floor(kept / 2))]))
}

function middleOf(text: string, endChars: number): Span {
  const leeway = Math.floor(endChars * CUT_LEEWAY)
  return { start: breakNear(text, endChars, -leeway), end: breakNear(text, text.length - endChars, leeway) }
}

/** The nearest start of a line within `reach` of `at`, or else of a word, or else of a character. A negative reach looks back. */
export function breakNear(text: string, at: number, reach: number): number {
  const from = Math.max(0, Math.min(at, at + reach))
  const near = text.slice(from, from + Math.abs(reach))
  const found = ['\n', ' '].map((separator) => (reach < 0 ? near.lastIndexOf(separator) : near.indexOf(separator))).find((index) => index >= 0)
  return found === undefined ? charBoundary(text, at) : from + found + 1
}
