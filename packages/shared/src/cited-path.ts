import { isAbsolute, relative, sep } from 'node:path'

/** A file's path as citations spell it: relative to the workspace where it lies inside. */
export function citedPath(workspace: string, file: string): string {
  const inside = relative(workspace, file)
  return inside.startsWith(`..${sep}`) || isAbsolute(inside) ? file : inside.replaceAll(sep, '/')
}
