import { fieldsOf } from '../call.ts'
import { unwrapPlain } from './plain.ts'
import type { UnwrappedResult, Received } from './types.ts'

const FETCH_CUT = '\n\n(Content truncated. Fetch a more specific URL or section for the full text.)'
const SEARCH_INSTRUCTION = '\n\nCite the relevant URLs above as markdown links in your answer.'

export function unwrapWeb({ name, text, value }: Received): UnwrappedResult {
  const closing = [FETCH_CUT, SEARCH_INSTRUCTION].find((footer) => text.endsWith(footer)) ?? ''
  // A fetch of plain text may well be a CI log.
  const isPage = name === 'web_search' || fieldsOf(fieldsOf(value).body).kind === 'html'
  return { ...unwrapPlain({ text }, isPage ? 'page' : undefined, closing), loss: closing === FETCH_CUT ? 'end' : undefined }
}
