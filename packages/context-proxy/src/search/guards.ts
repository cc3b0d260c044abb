// JSON's escapes would hide a secret from the patterns of other plugins' guards, and so would a cut through it.
// So guards get each passage after the JSON, as plain text with what stands around it. Only what they let through goes into the JSON.
import { type Draft, Drafted, withMargins } from '../paging/draft.ts'
import { ELLIPSIS, firstBytes, lastBytes, type Span } from '../text.ts'

/** Put before our own rows once guards have had their say, so that no quoted line is taken for one. */
const OWN_ROW = '\0'
const SECTION = /\n\0\[passage (\d+)\]\n?([^]*?)\n\0\[end of passage\]/g
const PLACEHOLDER = /"text":"\[passage (\d+)\]"/g

/** The facts of a match that the model's text has otherwise than a program's value. */
type Reworded = (facts: { surface?: string; ago?: string }) => object

/** The passages of one answer. */
export class Passages {
  /** By the object whose `text` it is. */
  #lines = new WeakMap<object, Draft>()
  #reworded: Reworded

  constructor(reworded: Reworded) {
    this.#reworded = reworded
  }

  /** `facts`, with a part of `whole` as their text. */
  quote<Facts extends object>(facts: Facts, whole: string, { start, end }: Span, marginBytes: number): Facts & { text: string } {
    const [prefix, shown, suffix] = [start > 0 ? ELLIPSIS : '', whole.slice(start, end), end < whole.length ? ELLIPSIS : '']
    const lines = withMargins(shown, lastBytes(whole.slice(0, start), marginBytes), firstBytes(whole.slice(end), marginBytes))
    lines.find(({ isMargin }) => !isMargin)!.prefix = prefix
    lines.findLast(({ isMargin }) => !isMargin)!.suffix = suffix
    const quoted = { ...facts, text: prefix + shown + suffix }
    this.#lines.set(quoted, lines)
    return quoted
  }

  drafted<Answer extends object>(answer: Answer): Drafted<Answer> {
    const sections: Draft[] = []
    const json = JSON.stringify(answer, (_, value: object) => {
      const lines = this.#lines.get(value)
      if (!lines) return value
      const placeholder = `[passage ${sections.length}]`
      sections.push([{ prefix: OWN_ROW, text: placeholder }, ...lines, { prefix: OWN_ROW, text: '[end of passage]' }])
      return { ...value, ...this.#reworded(value), text: placeholder }
    })
    return new Drafted(answer, [{ text: json }, ...sections.flat()])
  }

  /** The model gets only the JSON, but the passages' own lines count towards the host's cap. */
  measured(answer: object): Draft {
    return [{ text: JSON.stringify(answer) }, ...this.drafted(answer).draft.slice(1).map((line) => ({ ...line, isMargin: true }))]
  }
}

/** Whatever else a guard wrote stays. */
export function withPassagesInJson(guarded: string): string {
  const passages = new Map([...guarded.matchAll(SECTION)].map(([, index, text]) => [index, text]))
  const rest = guarded.replace(SECTION, '').replaceAll(OWN_ROW, '')
  return rest.replace(PLACEHOLDER, (_, index: string) => `"text":${JSON.stringify(passages.get(index) || ELLIPSIS)}`)
}
