import type { Loss } from '@dsh-context/shared'
import type { FramedOutput } from '../../shorten.ts'
import type { Fields } from '../call.ts'

/** A successful result, as the other plugins have left it. */
export interface Received {
  name: string
  args: Fields
  text: string
  value: unknown
  /** Another plugin has replaced the text, so none may be taken from the value. */
  replaced: boolean
}

export interface UnwrappedResult extends FramedOutput {
  loss?: Loss
  /** Set for a file read, where the file itself is the original. */
  file?: { path: string; fileLines: number; advice: string }
}
