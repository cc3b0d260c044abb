import { fieldsOf } from '../calls.ts'
import { plainParcel } from './plain.ts'
import type { HostParcel, Received } from './types.ts'

const FETCH_CUT = '\n\n(Content truncated. Fetch a more specific URL or section for the full text.)'
const SEARCH_INSTRUCTION = '\n\nCite the relevant URLs above as markdown links in your answer.'

export function webParcel({ name, text, value }: Received): HostParcel {
  const closing = [FETCH_CUT, SEARCH_INSTRUCTION].find((footer) => text.endsWith(footer)) ?? ''
  // A fetch of plain text may well be a CI log.
  const isPage = name === 'web_search' || fieldsOf(fieldsOf(value).body).kind === 'html'
  return { ...plainParcel({ text }, isPage ? 'page' : undefined, closing), loss: closing === FETCH_CUT ? 'end' : undefined }
}
