import { textOf } from '../../text/text.ts'
import type { Output } from '../../views/types.ts'
import type { UnwrappedResult, Received } from './types.ts'

/** A result with no envelope, but for the `closing` that it may end in. */
export function unwrapPlain({ text }: Pick<Received, 'text'>, form?: Output['form'], closing: string = ''): UnwrappedResult {
  return { output: { text: textOf(text.slice(0, text.length - closing.length)), form }, resultChars: text.length, closing }
}
