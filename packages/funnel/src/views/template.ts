import { detach } from '../text/lines.ts'
import type { Words } from './words.ts'

export const VARYING = '…'

/** What all the lines of a group have in common, as in `api-2 GET /v1/orders/… 503 …`. They all have as many words. */
export class Template {
  /** Its first line. */
  readonly text: string
  readonly #exact: number[] = []
  readonly #starts: number[] = []
  readonly #ends: number[] = []
  /** For each word that varies, how many of its first characters do not. -1 stands for a word that all lines have. */
  readonly #shared: number[] = []

  constructor({ text, count, exact, starts, ends }: Pick<Words, 'text' | 'count'> & Record<'exact' | 'starts' | 'ends', ArrayLike<number>>) {
    this.text = detach(text)
    for (let at = 0; at < count; at++) {
      this.#exact.push(exact[at]!)
      this.#starts.push(starts[at]!)
      this.#ends.push(ends[at]!)
      this.#shared.push(-1)
    }
  }

  copy(): Template {
    const copy = new Template({ text: this.text, count: this.#exact.length, exact: this.#exact, starts: this.#starts, ends: this.#ends })
    copy.#shared.splice(0, Infinity, ...this.#shared)
    return copy
  }

  /** Whether these words are the first to differ at `at`. */
  beginsToVary(words: Words, at: number): boolean {
    return this.#shared[at] === -1 && words.exact[at] !== this.#exact[at]
  }

  add(words: Words): void {
    const shared = this.#shared
    for (let at = 0; at < shared.length; at++) if (shared[at] !== 0 && words.exact[at] !== this.#exact[at]) shared[at] = this.#sharedWith(words, at)
  }

  /** Whether a line with as many words has all that the template spells out. */
  fits(words: Words): boolean {
    return this.#shared.every((shared, at) => words.exact[at] === this.#exact[at] || (shared >= 0 && words.at(at).startsWith(this.#kept(at))))
  }

  wordAt(at: number): string {
    return this.#shared[at]! < 0 ? this.#firstWord(at) : this.#kept(at) + VARYING
  }

  toString(): string {
    const words = this.#shared.map((_, at) => this.text.slice(this.#ends[at - 1] ?? 0, this.#starts[at]) + this.wordAt(at))
    return (words.join('') + this.text.slice(this.#ends.at(-1))).replace(/\s+/g, ' ')
  }

  #firstWord(at: number): string {
    return this.text.slice(this.#starts[at], this.#ends[at])
  }

  /** Half of a number or name would mislead, so the common beginning ends at a sign such as a slash. */
  #kept(at: number): string {
    return this.#firstWord(at).slice(0, this.#shared[at]).replace(/[\p{L}\p{N}\p{Cs}.:]+$/u, '')
  }

  #sharedWith({ text, starts, ends }: Words, at: number): number {
    const [own, other] = [this.#starts[at]!, starts[at]!]
    const most = Math.min(ends[at]! - other, this.#shared[at]! < 0 ? this.#ends[at]! - own : this.#shared[at]!)
    let same = 0
    while (same < most && text.charCodeAt(other + same) === this.text.charCodeAt(own + same)) same++
    return same
  }
}
