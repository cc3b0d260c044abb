export interface Curve {
  name: string
  points: { chars: number; recall: number }[]
}

const WIDTH = 720
const HEIGHT = 400
const PLOT = { left: 60, right: 690, top: 50, bottom: 345 }
const SIZES = [1000, 2000, 4000, 8000, 16_000, 32_000, 64_000]
const COLOURS = ['#0b6bcb', '#c2570c', '#2e7d32', '#57606a']

const x = (chars: number): number => Math.round(PLOT.left + 15 + ((PLOT.right - PLOT.left - 15) * Math.log2(chars / SIZES[0]!)) / (SIZES.length - 1))
const y = (recall: number): number => Math.round(PLOT.bottom - ((PLOT.bottom - PLOT.top) * recall) / 100)

function label(left: number, top: number, text: string, anchor: string, colour = '#24292f'): string {
  return `<text x="${left}" y="${top}" text-anchor="${anchor}" fill="${colour}">${text}</text>`
}

function drawSeries({ name, points }: Curve, index: number): string[] {
  const colour = COLOURS[index % COLOURS.length]!
  const last = points.at(-1)!
  const alone = points.length === 1
  return [
    `<polyline fill="none" stroke="${colour}" stroke-width="2" points="${points.map(({ chars, recall }) => `${x(chars)},${y(recall)}`).join(' ')}"/>`,
    ...points.map(({ chars, recall }) => `<circle cx="${x(chars)}" cy="${y(recall)}" r="4" fill="${colour}"/>`),
    label(x(last.chars) + (alone ? 0 : 10), y(last.recall) + (alone ? -10 : 4), name, alone ? 'middle' : 'start', colour),
  ]
}

/** Recall against size, as SVG. */
export function drawRecallChart(series: readonly Curve[], logCount: number): string {
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="13" role="img">`,
    '<title>Recall against size</title>',
    `<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>`,
    label(PLOT.left, 26, `Share of the lines that explain a failure that are kept, on ${logCount} labelled CI logs`, 'start'),
    ...[0, 20, 40, 60, 80, 100].flatMap((recall) => [
      `<path d="M${PLOT.left} ${y(recall)}H${PLOT.right}" stroke="#d8dee4"/>`,
      label(PLOT.left - 8, y(recall) + 4, `${recall}%`, 'end'),
    ]),
    ...SIZES.map((chars) => label(x(chars), PLOT.bottom + 20, chars.toLocaleString('en-US'), 'middle')),
    label((PLOT.left + PLOT.right) / 2, HEIGHT - 12, 'characters allowed (for stock DSH, the mean sent)', 'middle'),
    ...series.flatMap(drawSeries),
    '</svg>\n',
  ].join('\n')
}
