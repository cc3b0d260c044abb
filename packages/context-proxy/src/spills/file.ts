import { constants } from 'node:fs'
import { type FileHandle, open } from 'node:fs/promises'

/** The path has been resolved and judged, so a symlink there now was put in its place since. */
export function openSpill(file: string): Promise<FileHandle> {
  return open(file, constants.O_RDONLY | constants.O_NOFOLLOW)
}

export async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position)
  return buffer.subarray(0, bytesRead)
}
