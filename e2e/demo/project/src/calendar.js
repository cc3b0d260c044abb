const MONTH_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]

export function isLeapYear(year) {
  return year % 4 === 0 && year % 100 !== 0
}

export function daysInMonth(year, month) {
  if (month < 1 || month > 12) throw new RangeError(`No such month: ${month}`)
  return month === 2 && isLeapYear(year) ? 29 : MONTH_DAYS[month - 1]
}

/** The last day of the month that lies `months` after the date's own. */
export function endOfMonth(date, months = 0) {
  const [fromYear, fromMonth] = date.split('-').map(Number)
  const index = fromYear * 12 + fromMonth - 1 + months
  const year = Math.floor(index / 12)
  const month = (index % 12) + 1
  return `${year}-${String(month).padStart(2, '0')}-${daysInMonth(year, month)}`
}
