import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readable, TextFile } from '../src/client/text-file.ts'

const { signal } = new AbortController()

function fileOf(text, chunkBytes, reads = [], lines = async () => undefined) {
  const bytes = Buffer.from(text)
  return new TextFile(bytes.length, { bytes: async (offset, length) => (reads.push(offset), bytes.subarray(offset, offset + length)), lines }, chunkBytes)
}

test('lines, their count and a search do not depend on where the chunks end', async () => {
  const texts = fc.array(fc.constantFrom('\n', '\r\n', '\r', 'a', 'B', '错', '😀', '\0', '\x1b[31m'), { maxLength: 40 }).map((pieces) => pieces.join(''))
  const property = fc.asyncProperty(texts, fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 8 }), fc.nat(5), async (text, chunkBytes, first, more) => {
    const all = text === '' ? [] : text.replace(/\n$/, '').split('\n').map((line, at) => ({ number: at + 1, text: readable(line) }))
    const file = fileOf(text, chunkBytes)
    expect(await file.lines(first, first + more)).toEqual(all.slice(first - 1, first + more))
    expect(await file.countLines()).toBe(all.length)
    expect(await file.search('ab', signal)).toEqual(all.filter((line) => line.text.includes('aB')).map(({ number }) => number))
  })
  await fc.assert(property, { seed: 1, numRuns: 500 })
})

test('colours and the end of a CRLF go, and other control characters show', () => {
  expect(readable('\x1b[1;31mred\x1b[0m\t10%\r20%\0\r')).toBe('red\t10%␍20%␀')
})

test('the first lines need one chunk, and lines that were passed once are not fetched again', async () => {
  const reads = []
  const file = fileOf('123456789\n'.repeat(1000), 100, reads)
  await file.lines(1, 5)
  expect(reads.splice(0)).toEqual([0])
  await file.countLines()
  reads.length = 0
  await file.lines(503, 505)
  expect(reads).toEqual([5000])
})

test('in a large file the host is asked for the lines, and then no bytes are fetched', async () => {
  const reads = []
  const file = fileOf('123456789\n'.repeat(1000), 100, reads, async (first, count) => [`\x1b[1m${count} from ${first}\r`])
  expect(await file.lines(900, 919)).toEqual([{ number: 900, text: '20 from 900' }])
  expect(reads).toEqual([])
})

test('a read that failed is tried again', async () => {
  let tries = 0
  const file = new TextFile(2, { bytes: async () => (++tries === 1 ? Promise.reject(new Error('offline')) : Buffer.from('a\n')) })
  await expect(file.lines(1, 1)).rejects.toThrow('offline')
  expect(await file.lines(1, 1)).toEqual([{ number: 1, text: 'a' }])
})
