import { textOf } from '../../curate/text.ts'
import type { Output } from '../../curate/types.ts'
import type { HostParcel, Received } from './types.ts'

/** A result with no envelope, but for the `closing` that it may end in. */
export function plainParcel({ text }: Pick<Received, 'text'>, form?: Output['form'], closing: string = ''): HostParcel {
  return { output: { text: textOf(text.slice(0, text.length - closing.length)), form }, resultChars: text.length, closing }
}
