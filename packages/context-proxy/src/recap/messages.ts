// What the user wrote: messages, and answers to the model's questions.
import type { RecapKind } from '@dsh-context/shared'
import { parseCallArguments } from '@dsh-context/shared/call-arguments'
import { argumentsOf, type HistoryEntry, isFirstOutput, outputOf } from '../history/entry.ts'
import { excerpt } from '../text.ts'

const QUESTION_CHARS = 300
/** How the host passes on what the user typed instead of approving a plan. */
const PLAN_FEEDBACK = /^(?:Error: )?The user chose to keep planning; their feedback: ([^]+)/
const PLAN_QUESTION = 'Approve this plan?'
const NOT_QUOTED = '[… the user typed an answer: read it with context_slice …]'

export interface Message {
  entry: HistoryEntry
  kind: RecapKind
  text: string
  question?: string
}

/** The shapes of `ask_user_question`. They are read from text that a model or a guard may have written, so any part may be missing. */
interface Question {
  id?: unknown
  question?: unknown
  options?: unknown
}

interface Answer {
  id?: unknown
  selected?: unknown
  custom?: unknown
}

/**
 * Most answers reach the model as the result of the tool that asked. Where `mayQuoteResults` is false, no text is taken from there:
 * a chosen option is quoted from the model's own call, and a row stands for whatever the user typed.
 */
export function messagesIn(entry: HistoryEntry, mayQuoteResults: boolean): Message[] {
  const { sender, text, tool, isError } = entry
  if (sender === 'user' || sender === 'parent agent') return [{ entry, kind: sender === 'user' ? 'user' : 'task', text }]
  if (sender === 'reply') {
    const { questions, answers } = parseCallArguments(text)
    return Array.isArray(answers) ? answersTo(entry, questions, answers, true) : [{ entry, kind: 'answer', text }]
  }
  if (!isFirstOutput(entry)) return []
  if (tool === 'ask_user_question' && !isError) {
    return answersTo(entry, parseCallArguments(argumentsOf(entry)).questions, parseCallArguments(outputOf(entry)).answers, mayQuoteResults)
  }
  const feedback = tool === 'exit_plan_mode' && PLAN_FEEDBACK.exec(outputOf(entry))?.[1]
  return feedback ? [{ entry, kind: 'answer', question: PLAN_QUESTION, text: mayQuoteResults ? feedback : NOT_QUOTED }] : []
}

function answersTo(entry: HistoryEntry, questions: unknown, answers: unknown, mayQuote: boolean): Message[] {
  return listOf<Answer>(answers).flatMap(({ id, selected, custom }): Message[] => {
    const { question, options } = listOf<Question>(questions).find((each) => each.id === id) ?? {}
    const offered = listOf<{ label?: unknown }>(options).map(({ label }) => label)
    const parts = [...listOf(selected), ...(custom ? [custom] : [])].map((part) => (mayQuote || offered.includes(part) ? String(part) : NOT_QUOTED))
    return parts.length > 0 ? [{ entry, kind: 'answer', question: excerpt(String(question ?? ''), 0, QUESTION_CHARS), text: parts.join('\n') }] : []
  })
}

function listOf<Item>(value: unknown): Item[] {
  return Array.isArray(value) ? value.filter(Boolean) : []
}
