import { OWN_ROW_MARK } from '@dsh-context/shared'
import type { NoteRow } from '../views/types.ts'

export function note(text: string): NoteRow {
  return { type: 'note', text }
}

/** A row in funnel's own words. It must not go on as `path:12` or `path: text`, which would read as a source location. */
export function ownRow(text: string): NoteRow {
  return note(OWN_ROW_MARK + text)
}

/** The room that notes take, each with its line break. */
export function charsOf(notes: readonly string[]): number {
  return notes.reduce((sum, text) => sum + text.length + 1, 0)
}

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`
}
