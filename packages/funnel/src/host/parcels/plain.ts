import { textOf } from '../../curate/text.ts'
import type { Output } from '../../curate/types.ts'
import type { HostParcel, Received } from './types.ts'

/** A result with no envelope. */
export function plainParcel({ text }: Pick<Received, 'text'>, form?: Output['form']): HostParcel {
  return { output: { text: textOf(text), form }, resultChars: text.length }
}
