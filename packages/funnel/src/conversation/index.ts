// What a view may know of the conversation, as plain data on its output.
import type { HostMessage, Loss } from '@dsh-context/shared'
import type { FramedOutput } from '../shorten.ts'
import { allLines } from '../text/lines.ts'
import type { curate } from '../views/index.ts'
import { planOf } from '../views/plan.ts'
import type { Clue, Limits, Output } from '../views/types.ts'
import { type RecentCall, type RecentText, recentPassages, taskOf } from './recent.ts'
import { hasRepeats, repeatsIn } from './repeats.ts'
import { failuresIn, isSameCall, lastRunOf, ranToEnd } from './reruns.ts'

/** A longer output is not compared with earlier text: too little of it can have been shown. */
const MAX_COMPARED_CHARS = 2 ** 19
/** What a clue is worth when it is new, and after how many replies it is worth half. */
const CLUES: Record<RecentText['from'], { weight: number; halfLife: number }> = {
  user: { weight: 1, halfLife: 20 },
  model: { weight: 1, halfLife: 4 },
  call: { weight: 1, halfLife: 4 },
  result: { weight: 0.5, halfLife: 4 },
}
/** The user's latest message stays in force however long the work takes, and the first still counts. */
const REQUEST_WEIGHT = 0.6
const TASK_WEIGHT = 0.3
const MIN_CLUE_WEIGHT = 0.05
const CLUE_CHARS = 80_000

interface HostFacts {
  isPersistentShell: boolean
  /** Whether the host may compact the conversation before its next request, with this many results of other calls still to come. */
  mayCompact(pendingResults: number): boolean
}

/** The conversation as it stands when one call's result comes in. */
export class RecentConversation {
  readonly #call: RecentCall
  readonly #passages: RecentText[]
  readonly #task: string | undefined
  /** The latest result of the same call. */
  readonly #previous: RecentText | undefined

  constructor(messages: readonly HostMessage[], call: RecentCall) {
    this.#passages = recentPassages(messages)
    this.#call = this.#passages.find((passage) => passage.age === 0 && passage.call?.id === call.id)?.call ?? call
    this.#task = taskOf(messages)
    this.#previous = this.#passages.find((passage) => passage.from === 'result' && isSameCall(passage.call!, call))
  }

  /** The model was just referred to earlier text and asks again, so it wants the text itself. */
  get isAskedAgain(): boolean {
    const previous = this.#previous
    return previous !== undefined && previous.age <= 1 && hasRepeats(previous.text)
  }

  /** The output with what it repeats, the clues to what matters in it, and what failed when its command last ran. */
  async inform({ output, heading = '', closing = '', loss }: FramedOutput & { loss?: Loss }, limits: Limits, curator: typeof curate, host: HostFacts): Promise<Output> {
    const plan = planOf(output)
    const { kind, layout, verbatim } = plan
    const isCompared = output.text.length <= MAX_COMPARED_CHARS && !verbatim && !this.isAskedAgain
    // Output that repeats this call's own arguments, as that of `echo` does, is not folded.
    const earlier = this.#passages.filter(({ call, age }) => call?.id !== this.#call.id || age > 0)
    const repeats = isCompared ? await repeatsIn(await allLines({ text: output.text }), earlier, layout === 'diff') : []
    const inThisStep = (from: RecentText['from']): number => earlier.filter((passage) => passage.age === 0 && passage.from === from).length
    // A compaction would cut the source before the model has read the gap.
    const seen = repeats.length > 0 && host.mayCompact(inThisStep('call') - inThisStep('result')) ? [] : repeats
    const getsRunView = layout === 'lines' && (kind === 'log' || output.text.length > limits.documentMaxChars)
    const isComplete = (!loss || loss === 'bytes') && ranToEnd(heading + (output.stderr ?? output.text).tail + closing)
    const lastRun = getsRunView && isComplete ? lastRunOf(this.#call, this.#passages, host.isPersistentShell) : undefined
    return { ...output, plan, seen, clues: this.#clues(), previousFailures: lastRun && (await failuresIn(lastRun, output, limits, curator)) }
  }

  /** The heaviest first. Long results do not crowd out what was said. */
  #clues(): Clue[] {
    const request = this.#passages.find(({ from }) => from === 'user')
    const clues = this.#passages.map((passage) => {
      const { weight, halfLife } = CLUES[passage.from]
      const faded = weight / (1 + passage.age / halfLife)
      return { text: passage.text, weight: Math.max(faded, passage === request ? REQUEST_WEIGHT : 0), isOutput: passage.from === 'result' }
    })
    const isTaskRecent = clues.some(({ text }) => text === this.#task)
    if (this.#task && !isTaskRecent) clues.push({ text: this.#task, weight: request ? TASK_WEIGHT : REQUEST_WEIGHT, isOutput: false })
    const room = { said: CLUE_CHARS, printed: CLUE_CHARS }
    return clues.toSorted((a, b) => b.weight - a.weight).flatMap((clue) => {
      const side = clue.isOutput ? 'printed' : 'said'
      const text = clue.text.slice(0, room[side])
      room[side] -= text.length
      return text === '' || clue.weight < MIN_CLUE_WEIGHT ? [] : { ...clue, text }
    })
  }
}
