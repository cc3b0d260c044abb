/** Reasons that report nothing. Where a run did not fail, such lines get only part of the budget. */
export const FILLER = { head: 'head', tail: 'tail', keyword: 'default keep pattern', rare: 'rare line', hint: 'may be a failure' } as const

/** The priority of each line held, and the reason for it. */
export class Offers {
  readonly priority: Float32Array
  readonly why: string[]
  /** 1 for a line of a warning's block, which is not to be taken for evidence. */
  readonly inWarning: Uint8Array

  constructor(lineCount: number) {
    this.priority = new Float32Array(lineCount)
    this.inWarning = new Uint8Array(lineCount)
    this.why = Array<string>(lineCount)
  }

  /** Asked first where deciding on an offer means cleaning and classifying the line. */
  wouldRaise(at: number, priority: number): boolean {
    return priority > this.priority[at]!
  }

  /** A line keeps its best offer. */
  make(at: number, priority: number, why: string): void {
    if (!this.wouldRaise(at, priority)) return
    this.priority[at] = priority
    this.why[at] = why
  }

  /** The indexes of the lines on offer, best first. */
  ranked(): number[] {
    const { priority } = this
    const indexes: number[] = []
    for (let at = 0; at < priority.length; at++) if (priority[at]! > 0) indexes.push(at)
    return indexes.toSorted((a, b) => priority[b]! - priority[a]!)
  }
}
