import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { formatAmount, parseAmount } from '../src/money.js'

describe('parseAmount', () => {
  for (let step = 1; step <= 150; step++) {
    const amount = (-7) ** (step % 9) * step
    it(`reads back ${formatAmount(amount)}`, () => assert.equal(parseAmount(formatAmount(amount)), amount))
  }
  for (const text of ['', '1.5', '1,00', 'ten', '1e3', '--1']) {
    it(`fails with an error on "${text}"`, () => assert.throws(() => parseAmount(text), RangeError))
  }
})
