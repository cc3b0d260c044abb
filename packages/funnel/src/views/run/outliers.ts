import type { Held } from './held.ts'
import { markOddLines } from './odd-lines.ts'
import { BLANK, MAX_RARE, MIN_COMMON } from './rarity.ts'

/** The indexes of some lines that stand out together. */
export type Place = number[]

export interface Places {
  /** A few lines that begin like hardly any other, between many that begin alike. */
  clear: Place[]
  /** The start of a longer such stretch, the first of a line that comes back now and then, or a line that is odd only in its words. */
  doubtful: Place[]
}

const MIN_COMMON_RUN = 5
const MAX_RARE_RUN = 8
/** Odd words are sought only in a plain log: one with hardly any places, or with a few and mostly lines of common sorts. */
const MAX_PLAIN_PLACES = 12
const MIN_COMMON_SHARE = 0.85

/** Where lines stand out amid routine ones. `isExplained` spares the slow search for odd words. */
export function findPlaces(held: Held, isExplained: boolean): Places {
  const { lines, rarity } = held
  const { clear, doubtful, commonLines } = findRareOpenings(held)
  const found = clear.length + doubtful.length
  const isPlain = found <= MAX_RARE || (found <= MAX_PLAIN_PLACES && commonLines >= MIN_COMMON_SHARE * lines.length)
  if (isPlain && !isExplained) markOddLines(lines, rarity)
  let placed: Set<number> | undefined
  for (let at = 0; at < lines.length; at++) {
    if (lines[at]!.isOdd && !(placed ??= new Set([...clear, ...doubtful].flat())).has(at)) doubtful.push([at])
  }
  return { clear, doubtful }
}

function findRareOpenings({ lines, rarity }: Held): Places & { commonLines: number } {
  const clear: Place[] = []
  const doubtful: Place[] = []
  const recurring = new Set<number>()
  let commonLines = 0
  let commonRun = 0
  let lastUncommon = -1
  let rareRun: Place = []
  for (let at = 0; at < lines.length; at++) {
    const { shape } = lines[at]!
    const alike = rarity.alike(shape)
    if (alike >= MIN_COMMON) commonLines++
    if (shape === BLANK) continue
    if (alike <= MAX_RARE) rareRun.push(at)
    else if (alike < MIN_COMMON) {
      if (!recurring.has(shape) && at - lastUncommon > MIN_COMMON) doubtful.push([at])
      recurring.add(shape)
    } else if (rareRun.length === 0) commonRun++
    else {
      if (commonRun >= MIN_COMMON_RUN) (rareRun.length <= MAX_RARE_RUN ? clear : doubtful).push(rareRun.slice(0, MAX_RARE_RUN))
      rareRun = []
      commonRun = 1
    }
    if (alike < MIN_COMMON) lastUncommon = at
  }
  return { clear, doubtful, commonLines }
}
