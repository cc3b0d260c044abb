import { endOfMonth } from './calendar.js'
import { parseAmount, percentOf, split } from './money.js'

const TAX_PERCENT = { standard: 20, reduced: 5, exempt: 0 }

export function lineTotal({ price, quantity, tax }) {
  if (!(tax in TAX_PERCENT)) throw new RangeError(`Unknown tax class: ${tax}`)
  const net = parseAmount(price) * quantity
  return net + percentOf(net, TAX_PERCENT[tax])
}

export function total(invoice) {
  return invoice.lines.reduce((sum, line) => sum + lineTotal(line), 0)
}

/** Equal monthly payments, each due at the end of its month. A credit note has a negative total. */
export function instalments(invoice, count) {
  return split(total(invoice), count).map((amount, index) => ({ due: endOfMonth(invoice.date, index + 1), amount }))
}
