// The fast path, derived from the regexes themselves. A cue is four characters in a row that every match of a regex must hold,
// so one pass over a line tells which few regexes can match it.

/** Characters fall into 32 groups, so that four of them make an index of 20 bits. The first stands for the start and the end of a text. */
const GROUPS = ['', ' \t', ...'etaoinsrlcdmpuhf', 'gb', 'wy', 'vkjqxz', '0123456789', ':', '-', '=_)', '+|!^~>', '[', '#$*@', '.', '/']
const OTHER_ASCII = 30
const NOT_ASCII = 31
const ASCII_GROUPS = Uint8Array.from({ length: 128 }, (_, code) => {
  const group = GROUPS.findIndex((characters) => characters.includes(String.fromCharCode(code).toLowerCase()))
  return group < 0 ? OTHER_ASCII : group
})
const GROUP_OF = new Uint8Array(2 ** 16).fill(NOT_ASCII)
GROUP_OF.set(ASCII_GROUPS)
/** Roughly how common each group is in logs. The letters are listed from the commonest. */
const SHARES = [0.004, 0.1, ...Array.from({ length: 19 }, (_, rank) => 0.07 * 0.92 ** rank), 0.12, 0.02, 0.03, 0.03, 0.004, 0.008, 0.004, 0.04, 0.03, 0.03, 0.002]
const CUE_CHARS = 4
const CUE_MASK = 2 ** (5 * CUE_CHARS) - 1

/** What may stand at one place of a match. */
interface Slot {
  groups: number[]
  share: number
}
const slotOf = (groups: number[]): Slot => ({ groups, share: groups.reduce((sum, group) => sum + SHARES[group]!, 0) })
const ANY = slotOf([...SHARES.keys()])
/** Text of unknown length. No cue reaches across it. */
const UNKNOWN = Array<Slot>(CUE_CHARS - 1).fill(ANY)
const EDGE = slotOf([0])
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?<?[:=!])?|(?:[?*+]|\{[\d,]+\})\??|./g
const slots = new Map<string, Slot>()

function slotFor(atom: string): Slot {
  if (!slots.has(atom)) {
    const regex = new RegExp(atom, 'i')
    const groups = new Set(ASCII_GROUPS.filter((_, code) => regex.test(String.fromCharCode(code))))
    if (/^\.|^\[\^|\\[sSWD]|[^\0-\x7f]/.test(atom)) groups.add(NOT_ASCII)
    slots.set(atom, slotOf([...groups]))
  }
  return slots.get(atom)!
}

/** Every way to spell the alternatives that `tokens` open with. It takes them off the list, with their closing bracket. */
function spellings(tokens: string[]): Slot[][] {
  const finished: Slot[][] = []
  let open: Slot[][] = [[]]
  for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
    if (token === '|') {
      finished.push(...open)
      open = [[]]
      continue
    }
    const once = spellingsOfOne(token, tokens)
    const endings = /^[?*+{]/.test(tokens[0] ?? '') ? repeated(once, tokens.shift()!) : once
    open = open.flatMap((start) => endings.map((ending) => start.concat(ending)))
  }
  return [...finished, ...open]
}

function spellingsOfOne(token: string, rest: string[]): Slot[][] {
  if (token === '^' || token === '$') return [[EDGE]]
  if (token === '\\b') return [[]]
  if (!token.startsWith('(')) return [[slotFor(token)]]
  const inner = spellings(rest)
  return /[=!]$/.test(token) ? [[]] : inner
}

function repeated(once: Slot[][], quantifier: string): Slot[][] {
  if (quantifier.startsWith('?')) return [[], ...once]
  const least = quantifier.startsWith('+') ? 1 : Number(/\d+/.exec(quantifier) ?? 0)
  if (least === 0 || once.length > 1) return [UNKNOWN]
  const run = Array<Slot[]>(Math.min(least, CUE_CHARS)).fill(once[0]!).flat()
  return [[...run, ...UNKNOWN, ...run]]
}

/** The rarest four slots in a row of a spelling. */
function cueOf(spelling: Slot[]): Slot[] {
  const padded = [...UNKNOWN, ...spelling, ...UNKNOWN, ANY]
  const shares = padded.slice(CUE_CHARS - 1).map((last, at) => padded[at]!.share * padded[at + 1]!.share * padded[at + 2]!.share * last.share)
  const at = shares.indexOf(Math.min(...shares))
  return padded.slice(at, at + CUE_CHARS)
}

/** Finds the first of a list of regexes that matches a text. They may not use backreferences, named groups, or flags other than `i`. */
export class CueIndex {
  readonly #regexes: readonly RegExp[]
  /** A set of regexes takes this many numbers, at one bit each. */
  readonly #words: number
  /** For each four characters, which set of regexes has them as a cue. */
  readonly #setOfCue = new Uint16Array(CUE_MASK + 1)
  /** The same at one bit each, which is small enough to stay in the processor's cache. */
  readonly #isCue = new Int32Array((CUE_MASK + 1) / 32)
  readonly #sets: Int32Array
  readonly #candidates: Int32Array

  constructor(regexes: readonly RegExp[]) {
    this.#regexes = regexes
    this.#words = Math.ceil(regexes.length / 32)
    this.#candidates = new Int32Array(this.#words)
    const sets = [[...this.#candidates]]
    for (const [index, { source }] of regexes.entries()) {
      const extended = new Map<number, number>()
      const add = (cue: Slot[], at: number, key: number): void => {
        if (at < CUE_CHARS) return cue[at]!.groups.forEach((group) => add(cue, at + 1, (key << 5) | group))
        const old = this.#setOfCue[key]!
        if (!extended.has(old)) {
          const set = sets.push(sets[old]!.with(index >> 5, sets[old]![index >> 5]! | (1 << index))) - 1
          extended.set(old, set).set(set, set)
        }
        this.#setOfCue[key] = extended.get(old)!
        this.#isCue[key >> 5]! |= 1 << key
      }
      const cues = new Map(spellings(source.match(TOKEN)!).map(cueOf).map((cue) => [cue.map(({ groups }) => groups).join(' '), cue]))
      for (const cue of cues.values()) add(cue, 0, 0)
    }
    this.#sets = Int32Array.from(sets.flat())
  }

  /** The index of the first regex that matches, or -1. */
  firstMatch(text: string): number {
    const setOfCue = this.#setOfCue
    const isCue = this.#isCue
    const sets = this.#sets
    const groupOf = GROUP_OF
    const candidates = this.#candidates
    const words = this.#words
    for (let word = 0; word < words; word++) candidates[word] = 0
    const { length } = text
    for (let at = 0, key = 0; at < length + CUE_CHARS - 1; at++) {
      key = ((key << 5) & CUE_MASK) | (at < length ? groupOf[text.charCodeAt(at)]! : 0)
      if ((isCue[key >> 5]! & (1 << key)) === 0) continue
      for (let word = 0, set = setOfCue[key]! * words; word < words; word++) candidates[word]! |= sets[set + word]!
    }
    for (let word = 0; word < words; word++) {
      for (let bits = candidates[word]!; bits !== 0; bits &= bits - 1) {
        const index = word * 32 + 31 - Math.clz32(bits & -bits)
        if (this.#regexes[index]!.test(text)) return index
      }
    }
    return -1
  }
}
