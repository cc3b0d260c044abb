/** A different word of letters for each number, for lines that must differ in more than their digits. */
export function wordFor(n: number): string {
  return n.toString(26).replace(/\d/g, (digit) => String.fromCharCode(113 + Number(digit)))
}
