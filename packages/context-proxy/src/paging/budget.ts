/** The host cuts the middle out of a longer result, which would break the JSON. */
const HOST_MAX_BYTES = 50_000

/** What is left of one result's size. */
export class Budget {
  readonly maxChars: number
  #whole: number
  #left: number

  /** `frame` is the result with no items, and with every other key at its longest. */
  constructor(maxResultChars: number, frame: object) {
    this.maxChars = Math.min(maxResultChars, HOST_MAX_BYTES)
    this.#whole = this.#left = this.maxChars - this.#cost(frame)
  }

  fits(item: object): boolean {
    return this.#cost(item) <= this.#left
  }

  fitsAlone(item: object): boolean {
    return this.#cost(item) <= this.#whole
  }

  spend(item: object): void {
    this.#left -= this.#cost(item)
  }

  /** The largest size up to `max` at which the item fits, or 0. */
  largest(max: number, itemOf: (size: number) => object): number {
    let [low, high] = [0, Math.min(max, this.maxChars)]
    while (low < high) {
      const middle = Math.ceil((low + high) / 2)
      if (this.fits(itemOf(middle))) low = middle
      else high = middle - 1
    }
    return low
  }

  #cost(value: object): number {
    const json = `${JSON.stringify(value)},`
    return Math.max(json.length, (Buffer.byteLength(json) * this.maxChars) / HOST_MAX_BYTES)
  }
}

export function noRoom(): Error {
  return new Error('maxResultChars leaves no room for this citation and its text. Ask the user to raise it, or read the file directly.')
}
