/** Every line gets a priority on this one scale, and the view takes lines from the top. At zero, a line is not worth its room. */
export const WEIGHTS = {
  // What a block starts from, by the role of its first line.
  test: 11,
  error: 10,
  hint: 5,
  warning: 3,
  // What raises a block.
  hasBody: 1,
  hasDetail: 1,
  red: 1,
  beforeExit: 3,
  onlyWarnings: 3,
  // What lowers a block.
  afterLastExit: 3,
  sameText: 3,
  unlisted: 3,
  // What lowers a block for each doubling of its distance from the end, its place in a series, and the blocks like it.
  distance: 0.5,
  laterInSeries: 0.7,
  sameTemplate: 1,
  sameWords: 3,
  // What lowers all of a block but its first line, for each doubling of the earlier blocks with the same cause.
  sameCause: 1,
  // The same, once, in a series so long that names are worth more than another report.
  crowded: 5,
  // What each further line of a block loses.
  tiedLine: 0.1,
  looseLine: 0.6,
  leadIn: 2,
  // What a frame in a library loses, for each doubling of such frames.
  libraryFrame: 2,
  // Lines outside blocks.
  summary: 14,
  ending: 12,
  loneLine: 11.5,
  aboveExit: 9.5,
  tail: 7,
  rareLine: 6,
  keyword: 4,
  head: 3.5,
  // What they lose for each line further from an exit or an end, and for each doubling of the lines that begin alike.
  furtherLine: 0.15,
  common: 0.4,
  // What a summary loses for each doubling of the summaries after it.
  earlierSummary: 3,
}

/** How many ordinary lines' worth of room a line takes at first, which scales what it costs the lines after it. */
export const bulk = (text: string): number => Math.min(Math.max(1, text.length / 100), 3)

/** A loss that grows by `weight` each time `count` doubles, and is nothing at zero. */
export const perDoubling = (weight: number, count: number): number => weight * Math.log2(1 + count)
