import { MAX_NOTICE_CHARS, parseNotice, type SpillOwner, spillLayoutOf } from '@dsh-context/shared'
import type { Entry } from '../history/entry.ts'

/** A path that a result claims is a spill. Any tool can print one, so `access.ts` decides. */
export interface Pointer {
  path: string
  owner: SpillOwner
}

const NOTICE_LINE = /^(?:\[funnel: |\[output truncated; |\[some output was dropped |\().*/gm
const HOST_SPILL = / result stored at: (.+?[\\/]session-[0-9a-f]{12}[\\/][\w.~-]+)\. /
const HOST_STREAMS = /^\[[^;]+; full output: (.+)\]$/

const found = new WeakMap<Entry, Pointer[]>()

/** The spills that a tool's output points at. What the model wrote in a call, or read back, points at nothing. */
export function pointersOf(entry: Entry): Pointer[] {
  if (!entry.role || entry.role === 'call' || entry.retrieval) return []
  let pointers = found.get(entry)
  if (!pointers) {
    pointers = (entry.text.match(NOTICE_LINE) ?? []).flatMap(pathsIn).flatMap((path) => {
      const owner = spillLayoutOf(path)
      return owner ? [{ path, owner }] : []
    })
    found.set(entry, pointers)
  }
  return pointers
}

function pathsIn(line: string): string[] {
  if (line.length > MAX_NOTICE_CHARS) return []
  const path = parseNotice(line)?.spillPath ?? HOST_SPILL.exec(line)?.[1]
  return path ? [path] : (HOST_STREAMS.exec(line)?.[1]?.split(/(?<=\.log), /) ?? [])
}
