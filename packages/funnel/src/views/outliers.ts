// What "stands out" means, for lines, search hits and JSON alike: a value that few have where most have a few others, or a number far from the rest.

/** The members that have one value. */
export interface Group<Member> {
  count: number
  /** The first `MAX_MEMBERS` of them. */
  members: Member[]
  last: Member
}

export interface Standout<Member> {
  member: Member
  /** How unexpected it is. Each further point is twice as rare, or twice as far from the rest. */
  surprise: number
  /** Those that share its rare value. */
  group?: Group<Member>
}

/** Among fewer members than this, nothing stands out, and each is worth showing. */
export const MIN_ALIKE = 8
const MAX_MEMBERS = 24
/** A value stands out if it and all that are about as rare make up less than a fifth. */
export const MIN_SURPRISE = Math.log2(5)
const ABOUT_AS_RARE = 2.5
/** Values are no longer counted once there are this many and most are new, or this many at all. */
const MANY_VALUES = 48
const MAX_VALUES = 400

export function newGroup<Member>(member: Member): Group<Member> {
  return { count: 0, members: [], last: member }
}

export function join<Member>(group: Group<Member>, member: Member): void {
  if (group.count++ < MAX_MEMBERS) group.members.push(member)
  group.last = member
}

/** How surprising each of these counts is among the others. One 503 among 200s is surprising, and one name among names that all differ is not. */
export function surprisesOf(counts: readonly number[]): Map<number, number> {
  const sorted = counts.toSorted((a, b) => a - b)
  const total = sorted.reduce((sum, count) => sum + count, 0)
  const surprises = new Map<number, number>()
  let [rare, rareTotal] = [0, 0]
  for (const count of new Set(sorted)) {
    while (rare < sorted.length && sorted[rare]! <= ABOUT_AS_RARE * count) rareTotal += sorted[rare++]!
    // Many values that are equally rare share the surprise.
    const surprise = Math.log2(total / rareTotal)
    surprises.set(count, surprise < MIN_SURPRISE ? 0 : Math.max(MERELY_EXTREME, surprise - Math.log2(rare) / 2))
  }
  return surprises
}

/** Counts the values of one field exactly, for as long as they are few. */
export class Values<Member, Key = number> {
  /** Undefined once the values have proved too many. */
  groups: Map<Key, Group<Member>> | undefined = new Map()
  count = 0

  add(value: Key, member: Member): Group<Member> | undefined {
    const { groups } = this
    if (!groups) return undefined
    let group = groups.get(value)
    if (!group) {
      if (groups.size >= MAX_VALUES || (groups.size >= MANY_VALUES && 2 * groups.size > this.count)) return (this.groups = undefined)
      groups.set(value, (group = newGroup(member)))
    }
    this.count++
    join(group, member)
    return group
  }

  /** The first member of each rare value. */
  standouts(): Standout<Member>[] {
    const groups = this.count < MIN_ALIKE ? [] : [...(this.groups?.values() ?? [])]
    const surprises = surprisesOf(groups.map(({ count }) => count))
    return groups.flatMap((group) => (surprises.get(group.count) ? { member: group.members[0]!, surprise: surprises.get(group.count)!, group } : []))
  }
}

const EXTREMES = 6
const JUMPS = 2
/** A number is far from the rest at this many times their mean. A jump is this many times the usual step. */
const FAR = 4
const JUMP = 8
/** The greatest and the least are worth this much when they are not far from the rest. */
const MERELY_EXTREME = 1
const MAX_NUMBER_SURPRISE = 9

type Scored<Member> = { member: Member; score: number }

/** Keeps the `most` highest scores, the highest first. */
function keepBest<Member>(best: Scored<Member>[], most: number, member: Member, score: number): void {
  if (best.length === most && score <= best[most - 1]!.score) return
  let at = Math.min(best.length, most - 1)
  for (; at > 0 && best[at - 1]!.score < score; at--) best[at] = best[at - 1]!
  best[at] = { member, score }
}

/** Follows the numbers of one field: their extremes, their jumps, and whether they only count up. */
export class Numbers<Member> {
  count = 0
  #countedUp = 0
  #sum = 0
  #previous = 0
  #usualStep = 0
  hasFractions = false
  readonly #highest: Scored<Member>[] = []
  readonly #lowest: Scored<Member>[] = []
  readonly #jumps: Scored<Member>[] = []

  add(number: number, member: Member): void {
    const step = this.count++ === 0 ? 0 : Math.abs(number - this.#previous)
    if (number === this.#previous + 1) this.#countedUp++
    const isLarge = this.count > MIN_ALIKE && 2 * step > Math.min(Math.abs(number), Math.abs(this.#previous))
    if (isLarge && step > JUMP * this.#usualStep && this.#usualStep > 0) keepBest(this.#jumps, JUMPS, member, step / this.#usualStep)
    this.#usualStep += (step - this.#usualStep) / Math.min(this.count, 2 * MIN_ALIKE)
    this.#previous = number
    this.#sum += Math.abs(number)
    this.hasFractions ||= !Number.isInteger(number)
    keepBest(this.#highest, EXTREMES, member, number)
    keepBest(this.#lowest, 1, member, -number)
  }

  get countsUp(): boolean {
    return this.#countedUp >= 0.8 * (this.count - 1)
  }

  standouts(): Standout<Member>[] {
    if (this.count < MIN_ALIKE || this.countsUp) return []
    const highest = this.#highest.slice(0, this.count / 4)
    const mean = Math.max(0, this.#sum - highest.reduce((sum, { score }) => sum + Math.abs(score), 0)) / (this.count - highest.length)
    const far = (times: number, limit: number, rank: number): number => (times > limit ? Math.min(MAX_NUMBER_SURPRISE, Math.log2(this.count), 4 + Math.log2(times / limit)) - rank / 2 : 0)
    // Of whole numbers, such as counts and sizes, the least is seldom of interest.
    const [lowest] = this.#lowest
    return [
      ...highest.map(({ member, score }, rank) => ({ member, surprise: far(score / mean, FAR, rank) || (rank === 0 ? MERELY_EXTREME : 0) })),
      ...this.#jumps.map(({ member, score }, rank) => ({ member, surprise: far(score, JUMP, rank + 1) })),
      { member: lowest!.member, surprise: far(lowest!.score / mean, FAR, 0) || (this.hasFractions ? MERELY_EXTREME : 0) },
    ].filter(({ surprise }) => surprise > 0)
  }
}
