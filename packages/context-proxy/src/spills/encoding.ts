// Says when output was not UTF-8, so that no empty or garbled answer is left unexplained. Its real encoding is not guessed.
import { isUtf8 } from 'node:buffer'
import { forEachYielding } from '@dsh-context/shared'
import { SHELL_TOOLS } from '@dsh-context/shared/dsh/shells'
import { sentence } from '@dsh-context/shared/notes'
import type { ProxyCall } from '../call.ts'
import { citationOf } from '../history/citations.ts'
import { type HistoryEntry, isFirstOutput } from '../history/entry.ts'
import { chunksOf } from './file.ts'
import { searchableSpills } from './pointers.ts'

const MAX_NAMED = 2
/** What stands for a byte that could not be decoded. */
const REPLACEMENT = '\ufffd'
/** A line break of UTF-16, read as UTF-8. */
const UTF16_BREAK = '\n\0'

/** Output that is not UTF-8. Its bytes can still be decoded unless the host replaced them before they were saved. */
export interface Undecoded {
  /** A spill's path, or an event's citation. */
  place: string
  hasBytes: boolean
}

export function isGarbled(text: string | Buffer): boolean {
  return text.includes(REPLACEMENT) || text.includes(UTF16_BREAK)
}

export function undecodedIn(place: string, bytes: Buffer): Undecoded[] {
  const hasBytes = !isUtf8(bytes) || (bytes.includes(UTF16_BREAK) && !bytes.includes(REPLACEMENT))
  return hasBytes || isGarbled(bytes) ? [{ place, hasBytes }] : []
}

/** Notes on those of these outputs that show garbled text, and on those of these spills that have any. An output with a spill is judged by that. */
export async function notesOnEncoding(call: ProxyCall, entries: HistoryEntry[], files: string[] = []): Promise<string[]> {
  const garbled: HistoryEntry[] = []
  await forEachYielding(entries, call.yieldIfBusy, (entry) => isFirstOutput(entry) && isGarbled(entry.text) && garbled.push(entry))
  const { spills } = await searchableSpills(call, garbled)
  const spilled = new Set(spills.map(({ origin }) => origin))
  const found = garbled.filter((entry) => !spilled.has(entry)).map((entry): Undecoded => ({ place: citationOf(entry), hasBytes: false }))
  for (const file of new Set([...files, ...spills.map(({ spill }) => spill.file)])) found.push(...(await undecodedInSpill(file, call.signal)))
  return encodingNotes(call, found)
}

async function undecodedInSpill(file: string, signal: AbortSignal): Promise<Undecoded[]> {
  for await (const chunk of chunksOf(file)) {
    signal.throwIfAborted()
    const undecoded = undecodedIn(file, chunk)
    if (undecoded.length > 0) return undecoded
  }
  return []
}

/** The cause, and a next step that the caller's own shell can run. */
export function encodingNotes(call: ProxyCall, found: Undecoded[]): string[] {
  if (found.length === 0) return []
  const named = found.slice(-MAX_NAMED).map(({ place }) => place).join(', ') + (found.length > MAX_NAMED ? ' and more' : '')
  const file = found.findLast(({ hasBytes }) => hasBytes)?.place
  const command = file && decodingCommand(call, file)
  return [sentence('notUtf8', named), ...(command ? [sentence('decode', command)] : file ? [] : [sentence('rerunAsUtf8')])]
}

/** PowerShell comes first, since a bash on Windows may have no iconv. */
function decodingCommand({ hasTool }: ProxyCall, file: string): string | undefined {
  if (SHELL_TOOLS.pwsh.some(hasTool)) {
    // Windows PowerShell 5.1 takes no code page by name, and `oem` is the one that console programs write there.
    const encoding = process.platform === 'win32' ? 'oem' : 'gbk'
    // PowerShell also ends a string at a curly quote.
    return `Get-Content -LiteralPath '${file.replace(/['‘’‚‛]/g, '$&$&')}' -Encoding ${encoding} | Select-Object -Skip 0 -First 200`
  }
  return SHELL_TOOLS.bash.some(hasTool) ? `iconv -c -f GBK -t UTF-8 '${file.replaceAll("'", String.raw`'\''`)}' | sed -n '1,200p'` : undefined
}
