import type { Row } from '../views/types.ts'

export function note(text: string): Row {
  return { type: 'note', text }
}

/** The room that notes take, each with its line break. */
export function charsOf(notes: readonly string[]): number {
  return notes.reduce((sum, text) => sum + text.length + 1, 0)
}

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`
}
