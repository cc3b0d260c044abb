/** One regex for several alternatives, so that a table can give each a line. They share the flags of the first. */
export function anyOf(first: RegExp, ...others: RegExp[]): RegExp {
  return new RegExp([first, ...others].map(({ source }) => source).join('|'), first.flags)
}
