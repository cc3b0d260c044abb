// Small operations on text that both the host's side and the browser need.

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

/** `12,345`, in every language. */
export function formatCount(count: number): string {
  return count.toLocaleString('en-US')
}

/** The end of a path, whether it is written with slashes or backslashes. */
export function fileNameOf(path: string): string {
  return path.split(/[\\/]/).at(-1)!
}
