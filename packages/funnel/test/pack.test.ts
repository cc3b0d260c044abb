import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { renderRows } from '../src/text/rows.ts'
import { Pack } from '../src/views/pack.ts'

const line = (number, text = `line ${number}`, more = {}) => ({ type: 'line', number, text, why: '', ...more })

test('a pack knows its size exactly, keeps its budget, and accounts for every line once', async () => {
  const number = fc.integer({ min: 1, max: 60 })
  const row = fc.oneof(
    fc.tuple(number, fc.string(), fc.constantFrom(undefined, 'a/', 'b/'), fc.boolean()).map(([at, text, under, clipped]) => line(at, text, { under, clipped })),
    number.map((first) => ({ type: 'gap', first, last: Math.min(60, first + 3), note: 'seen' })),
    number.map((at) => ({ type: 'note', text: '» note', at })),
  )
  const gutter = (at) => `${at}: `
  const property = fc.property(fc.array(fc.array(row), { size: 'medium' }), fc.integer({ min: 20, max: 900 }), (choices, budgetChars) => {
    const pack = new Pack({ first: 1, last: 60, budgetChars, gutter })
    for (const rows of choices) pack.take(rows)
    const rows = pack.rows()
    expect(renderRows(rows, gutter)).toHaveLength(budgetChars - pack.room)
    expect(pack.room).toBeGreaterThanOrEqual(0)
    const covered = rows.flatMap((each) => (each.type === 'gap' ? Array.from({ length: each.last - each.first + 1 }, (_, at) => each.first + at) : (each.number ?? [])))
    expect(covered).toEqual(Array.from({ length: 60 }, (_, at) => at + 1))
  })
  await fc.assert(property, { seed: 3, numRuns: 300 })
})

test('a choice is taken whole or not at all, and a note stands below its line or gap', () => {
  const pack = new Pack({ first: 1, last: 9, budgetChars: 70 })
  expect(pack.take([line(1), line(5, 'x'.repeat(70))])).toBe(false)
  expect(pack.take([line(5), { type: 'note', text: '» third', at: 3 }, { type: 'note', text: '» top' }])).toBe(true)
  expect(renderRows(pack.rows())).toBe('» top\n[… lines 1-4 …]\n» third\nline 5\n[… lines 6-9 …]')
})
