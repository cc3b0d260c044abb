// Reads the bytes of a spill whose path has been judged.
import { constants } from 'node:fs'
import { type FileHandle, open } from 'node:fs/promises'
import { utf8Boundary } from '../text.ts'

const CHUNK_BYTES = 256 * 1024
const MAX_SEQUENCE_BYTES = 4096

/** The path has been resolved, so a symlink there now was put in its place since. */
export function openSpill(file: string): Promise<FileHandle> {
  return open(file, constants.O_RDONLY | constants.O_NOFOLLOW)
}

export async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position)
  return buffer.subarray(0, bytesRead)
}

export async function readHead(file: string, length: number): Promise<Buffer> {
  const handle = await openSpill(file)
  return readAt(handle, 0, length).finally(() => handle.close())
}

/** No chunk ends inside a character or an escape sequence. */
export async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  const handle = await openSpill(file)
  try {
    for (let offset = 0, end = 0; ; offset += end) {
      const bytes = await readAt(handle, offset, CHUNK_BYTES)
      if (bytes.length < CHUNK_BYTES) return yield bytes
      const tail = Math.max(bytes.lastIndexOf('\n') + 1, CHUNK_BYTES - MAX_SEQUENCE_BYTES)
      const escape = bytes.indexOf('\x1b', tail)
      end = escape < 0 ? utf8Boundary(bytes, CHUNK_BYTES - 1) : escape
      yield bytes.subarray(0, end)
    }
  } finally {
    await handle.close()
  }
}
