const AMOUNT = /^(-?)(\d{1,3}(?:,\d{3})*|\d+)(?:\.(\d{2}))?$/

export function parseAmount(text) {
  const match = AMOUNT.exec(text.trim())
  if (!match) throw new RangeError(`Not an amount: ${text}`)
  const [, sign, units, cents = '00'] = match
  const amount = Number(units.replaceAll(',', '')) * 100 + Number(cents)
  return sign ? -amount : amount
}

export function formatAmount(amount) {
  const units = Math.trunc(Math.abs(amount) / 100).toLocaleString('en-US')
  const cents = String(Math.abs(amount) % 100).padStart(2, '0')
  return `${amount < 0 ? '-' : ''}${units}.${cents}`
}

/** Splits an amount into parts that differ by at most a cent, the larger ones first. */
export function split(amount, parts) {
  if (!Number.isInteger(parts) || parts < 1) throw new RangeError(`Cannot split into ${parts} parts`)
  const share = Math.trunc(amount / parts)
  const left = amount - share * parts
  return Array.from({ length: parts }, (_, index) => share + (index < left ? 1 : 0))
}

/** Half a cent rounds away from zero. */
export function percentOf(amount, percent) {
  return Math.sign(amount) * Math.round((Math.abs(amount) * percent) / 100)
}
