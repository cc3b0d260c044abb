import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { daysInMonth, endOfMonth } from '../src/calendar.js'

describe('endOfMonth', () => {
  for (let year = 1995; year <= 2026; year++) {
    for (let month = 1; month <= 12; month++) {
      const issued = new Date(Date.UTC(year, month - 1, 15)).toISOString().slice(0, 10)
      it(`puts an invoice of ${issued} due at the end of the next month`, () => {
        assert.equal(endOfMonth(issued, 1), new Date(Date.UTC(year, month + 1, 0)).toISOString().slice(0, 10))
      })
    }
  }
})

describe('daysInMonth', () => {
  for (const month of [-1, 0, 13]) it(`throws an error for month ${month}`, () => assert.throws(() => daysInMonth(2026, month), RangeError))
})
