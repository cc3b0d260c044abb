// The recap: what the model can no longer see of the user's words, the files that it wrote, and its saved outputs.
import { forEachYielding } from '@dsh-context/shared'
import { sentence } from '@dsh-context/shared/notes'
import type { ProxyCall } from '../call.ts'
import { type HistoryEntry, surfaceAt } from '../history/entry.ts'
import { readScope } from '../history/scope.ts'
import type { Cursor, Position } from '../paging/cursor.ts'
import type { Drafted } from '../paging/draft.ts'
import { largestFitting, noRoom, noteOf, PageLimits } from '../paging/limits.ts'
import type { QueryAnswer, QueryArguments } from '../search/answer.ts'
import { hasFilter } from '../search/exact.ts'
import type { Span } from '../text.ts'
import { type Message, messagesIn } from './messages.ts'
import { pageOf, type Quote, quoteMessage, quoteOf, quoteWithoutMiddle } from './page.ts'
import { breakNear, middlesOf, type Plan, planFor } from './plan.ts'
import { type Work, workIn } from './work.ts'

const PAGE_CHARS = 26_000
/** The messages and their lines of JSON take at most this share of the first page, and the files and outputs at most so many characters. */
const MESSAGES_SHARE = 0.77
const WORK_CHARS = 8000
/** How far back the end of a page may move, to fall between lines or words. */
const CUT_LEEWAY_CHARS = 200

interface Recap {
  messages: Message[]
  work: Work[]
  asOf: number
  notes: string[]
  limits: PageLimits
  cursor: Cursor
}

/** Something that the first page left for later: a file or an output, or a message or its middle. */
type Leftover = { work: Work } | { message: Message; span: Span }

/** Guards do not see a recap that `isAppended`, so that one quotes no tool's result. */
export async function runRecap(call: ProxyCall, args: QueryArguments, cursor: Cursor, isAppended: boolean = false): Promise<Drafted<QueryAnswer>> {
  if (args.session?.toLowerCase() === 'workspace') throw new Error('A recap is of one session. Leave session out, or give "parent" or an id.')
  const [pinned, ...position] = cursor.position ?? []
  const { entries, asOf } = await readScope(call, args.session, pinned)
  const lastSummary = entries.findLast(({ sender }) => sender === 'summary')?.tick ?? 0
  function isHidden(entry: HistoryEntry): boolean {
    if (entry.history.sessionId !== call.caller.id) return true
    // What is only logged, such as a program's call, is in view as long as the turn around it is.
    return entry.onSurface ? surfaceAt(entry, asOf) === 'shadowed' : entry.tick < lastSummary
  }
  const messages: Message[] = []
  await forEachYielding(entries, call.yieldIfBusy, (entry) => isHidden(entry) && messages.push(...messagesIn(entry, !isAppended)))
  const work = await workIn(call, entries, isHidden)
  await call.yieldIfBusy()

  const notes = [
    ...(isAppended ? [sentence('recapAppended')] : []),
    ...(messages.length > 0 ? [sentence('recap')] : work.length === 0 ? [sentence('recapEmpty')] : []),
    ...(args.text || hasFilter(args) ? [sentence('recapIgnoredArguments')] : []),
  ]
  const recap = { messages, work, asOf, notes, cursor, limits: new PageLimits(call.config.maxResultChars ?? PAGE_CHARS, call.hostCap()) }
  return cursor.position ? laterPage(recap, position) : firstPage(recap)
}

/** The messages, oldest first, and then the newest files and outputs. */
function firstPage(recap: Recap): Drafted<QueryAnswer> {
  const { messages, work, limits } = recap
  function pageWith(plan: Plan, said: Quote[], listed: Quote[]): Drafted<QueryAnswer> {
    const later = messages.length - plan.count
    const rest = later > 0 ? sentence('recapMessagesFollow', later) : (plan.cut > 0 || listed.length < work.length) && sentence('recapRestFollows')
    const byKind = ['file', 'output'].flatMap((kind) => listed.filter(({ item }) => item.kind === kind).toReversed())
    const next = [plan.count, plan.cut, plan.kept, listed.length, 0, 0]
    return pageIn(recap, [...said, ...byKind], rest ? next : undefined, rest ? [rest, sentence('recapNextPage')] : [])
  }
  function messagesWithin(room: number): [Plan, Quote[]] {
    const plan = planFor(messages, room)
    const middles = middlesOf(messages, plan)
    const marginBytes = Math.floor(limits.marginBytes / 2 / Math.max(1, middles.size))
    const quote = (message: Message): Quote => (middles.has(message) ? quoteWithoutMiddle(message, middles.get(message)!, marginBytes) : quoteMessage(message, wholeOf(message), 0))
    return [plan, messages.slice(0, plan.count).map(quote)]
  }
  // The host's cap counts bytes on older hosts, so in Chinese less may fit than the characters suggest.
  let room = Math.floor(limits.maxChars * MESSAGES_SHARE)
  while (room > 0 && !limits.fits(pageWith(...messagesWithin(room), []).draft)) room = Math.floor(room * 0.9)
  const [plan, said] = messagesWithin(room)

  const listed: Quote[] = []
  for (let chars = 0; listed.length < work.length && chars < WORK_CHARS; chars += JSON.stringify(listed.at(-1)!.item).length) listed.push(quoteOf(work[listed.length]!.item()))
  const pageListing = (count: number): Drafted<QueryAnswer> => pageWith(plan, said, listed.slice(0, count))
  const fits = (count: number): boolean => limits.fits(pageListing(count).draft)
  return pageListing(fits(listed.length) ? listed.length : largestFitting(listed.length, fits))
}

/** As many whole leftovers as fit, or else a part of the first. Old outputs expire, so they come last, where that shifts nothing. */
function laterPage(recap: Recap, [count = 0, cut = 0, kept = 0, listed = 0, first = 0, offset = 0]: Position): Drafted<QueryAnswer> {
  const { messages, work, limits } = recap
  const leftovers: Leftover[] = [
    ...messages.slice(count).map((message) => ({ message, span: wholeOf(message) })),
    ...[...middlesOf(messages, { count, cut, kept })].map(([message, span]) => ({ message, span })),
    ...work.slice(listed).map((each) => ({ work: each })),
  ].slice(first)
  const marginBytes = Math.floor(limits.marginBytes / 2)

  /** By default a very long text is cut just past what a page holds, which is enough to find that it does not fit. */
  function quoteLeftover(leftover: Leftover, index: number, maxChars: number = limits.maxChars + CUT_LEEWAY_CHARS): Quote {
    if ('work' in leftover) return quoteOf(leftover.work.item())
    const start = leftover.span.start + (index === 0 ? offset : 0)
    const continues = start + maxChars < leftover.span.end
    const end = continues ? breakNear(leftover.message.text, start + maxChars, -Math.min(CUT_LEEWAY_CHARS, maxChars >> 2)) : leftover.span.end
    return quoteMessage(leftover.message, { start, end }, marginBytes, continues)
  }
  const quotes: Quote[] = []
  function wholePage(size: number): Drafted<QueryAnswer> {
    const shown = leftovers.slice(0, size).map((leftover, index) => (quotes[index] ??= quoteLeftover(leftover, index)))
    return pageIn(recap, shown, size < leftovers.length ? [count, cut, kept, listed, first + size, 0] : undefined)
  }
  function partPage(chars: number): Drafted<QueryAnswer> {
    const part = quoteLeftover(leftovers[0]!, 0, chars)
    return part.item.continues ? pageIn(recap, [part], [count, cut, kept, listed, first, offset + part.item.text.length]) : wholePage(1)
  }
  const size = largestFitting(leftovers.length, (each) => limits.fits(wholePage(each).draft))
  if (size > 0 || leftovers.length === 0) return wholePage(size)
  const page = partPage(largestFitting(limits.maxChars, (chars) => limits.fits(partPage(chars).draft)))
  if (!page.value.recap![0]!.text) throw noRoom()
  return page
}

function pageIn({ messages, work, asOf, notes, limits, cursor }: Recap, quotes: Quote[], next?: Position, more: string[] = []): Drafted<QueryAnswer> {
  return pageOf(quotes, { total: messages.length + work.length, next: next && cursor.at([asOf, ...next]), note: noteOf([...notes, ...more], limits) })
}

function wholeOf({ text }: Message): Span {
  return { start: 0, end: text.length }
}
