// What a view may know of the conversation, as plain data on its output.
import type { HostMessage } from '@dsh-context/shared'
import type { curate } from '../views/index.ts'
import { classify } from '../views/kind/index.ts'
import type { Clue, Limits, Output } from '../views/types.ts'
import { type Call, type Passage, recentPassages, taskOf } from './recent.ts'
import { hasRepeats, repeatsIn } from './repeats.ts'
import { failuresIn } from './reruns.ts'
import { allLines } from './unseen.ts'

/** A longer output is not compared with earlier text: too little of it can have been shown. */
const MAX_COMPARED_CHARS = 2 ** 19
/** What a clue is worth when it is new, and after how many replies it is worth half. */
const CLUES: Record<Passage['from'], { weight: number; halfLife: number }> = {
  user: { weight: 1, halfLife: 20 },
  model: { weight: 1, halfLife: 4 },
  call: { weight: 1, halfLife: 4 },
  result: { weight: 0.5, halfLife: 4 },
}
const TASK_WEIGHT = 0.3
const MIN_CLUE_WEIGHT = 0.05
const MAX_CLUE_CHARS = 100_000

/** The conversation as it stands when one call's result comes in. */
export class Conversation {
  readonly #call: Call
  readonly #passages: Passage[]
  readonly #task: string | undefined

  constructor(messages: readonly HostMessage[], call: Call) {
    this.#call = call
    this.#passages = recentPassages(messages)
    this.#task = taskOf(messages)
  }

  /** The latest result of the same call. */
  get previous(): Passage | undefined {
    return this.#passages.find(({ from, call }) => from === 'result' && isSameCall(call!, this.#call))
  }

  /** The model was just referred to earlier text and asks again, so it wants the text itself. */
  get isAskedAgain(): boolean {
    const { previous } = this
    return previous !== undefined && previous.age <= 1 && hasRepeats(previous.text)
  }

  async inform(output: Output, limits: Limits, curator: typeof curate): Promise<Output> {
    const { layout, verbatim } = classify(output)
    const isCompared = output.text.length <= MAX_COMPARED_CHARS && !this.isAskedAgain && !verbatim
    const lines = isCompared ? await allLines({ text: output.text }) : []
    // What a call prints of its own arguments is its answer.
    const earlier = this.#passages.filter(({ call, age }) => call?.id !== this.#call.id || age > 0)
    const { previous } = this
    const previousFailures = previous && layout === 'log' && 'command' in this.#call.args ? await failuresIn(previous, output, limits, curator) : undefined
    return { ...output, seen: repeatsIn(lines, earlier, layout === 'diff'), clues: this.#clues(), previousFailures }
  }

  #clues(): Clue[] {
    const clues = this.#passages.map(({ from, text, age }) => ({ text, weight: CLUES[from].weight / (1 + age / CLUES[from].halfLife), isOutput: from === 'result' }))
    if (this.#task !== undefined && !clues.some(({ text }) => text === this.#task)) clues.push({ text: this.#task, weight: TASK_WEIGHT, isOutput: false })
    let room = MAX_CLUE_CHARS
    return clues.toSorted((a, b) => b.weight - a.weight).filter(({ text, weight }) => weight >= MIN_CLUE_WEIGHT && (room -= text.length) + text.length > 0)
  }
}

/** A shell call also has a description and a timeout, which may differ. */
function isSameCall(a: Call, b: Call): boolean {
  const keyOf = ({ name, args }: Call): string => JSON.stringify([name, 'description' in args && 'command' in args ? [args.command, args.workdir] : args])
  return keyOf(a) === keyOf(b)
}
