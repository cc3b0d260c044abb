import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { instalments, total } from '../src/invoice.js'

const invoiceOf = (price, tax) => ({ date: '2026-03-10', lines: [{ price, quantity: 1, tax }] })

describe('instalments', () => {
  for (const tax of ['standard', 'reduced', 'exempt']) {
    for (const price of ['0.99', '19.90', '100.00', '1,249.50']) {
      for (let count = 1; count <= 12; count++) {
        it(`add up to the total for ${price} (${tax}) in ${count}`, () => {
          const invoice = invoiceOf(price, tax)
          assert.equal(instalments(invoice, count).reduce((sum, { amount }) => sum + amount, 0), total(invoice))
        })
      }
    }
  }

  it('refund the whole of a credit note', () => {
    assert.deepEqual(instalments(invoiceOf('-100.00', 'exempt'), 3).map(({ amount }) => amount), [-3334, -3333, -3333])
  })
})
