// A file's lines on the page, and the gap that unfolds into them a stretch at a time.
import { IconChevronDownOutlineRegular, IconChevronUpOutlineRegular } from '@deepseek-ai/dsh-client-ui-primitives'
import { memo, type ReactNode, useRef, useState } from 'react'
import { formatCount } from '../text.ts'
import { splitsPair } from '../view.ts'
import type { LinkedFile } from './files.ts'
import { type SharedTranslate } from './strings.ts'
import type { FileLine } from './text-file.ts'

/** A longer line shows this much at first, and four times more at each click. */
const LINE_CHARS = 2000
const MAX_STRETCH_LINES = 500

interface LineOptions {
  /** What a search looks for. It has one group, around the whole match. */
  pattern?: RegExp
  t: SharedTranslate
}

export function Lines({ lines, current, ...options }: LineOptions & { lines: FileLine[]; current?: number }): ReactNode {
  return lines.map((line) => <Line key={line.number} {...line} isCurrent={line.number === current} {...options} />)
}

const Line = memo(({ number, text, isCurrent, pattern, t }: LineOptions & FileLine & { isCurrent: boolean }): ReactNode => {
  const [room, setRoom] = useState(LINE_CHARS)
  const whole = (at: number): number => at - Number(splitsPair(text, at))
  // The part of a long line that shows is the one around its first match.
  const start = whole(Math.max(0, Math.min((pattern ? text.search(pattern) : 0) - room / 4, text.length - room)))
  const shown = text.slice(start, whole(start + room))
  const more = (count: number): ReactNode =>
    count > 0 && (
      <button type="button" className="dcx-link dcx-action" onClick={() => setRoom(4 * room)}>
        {t('moreChars', { count: formatCount(count) })}
      </button>
    )
  return (
    <div className="dcx-line" data-line={number} aria-current={isCurrent || undefined}>
      <span>
        {more(start)}
        {pattern ? shown.split(pattern).map((piece, at) => (at % 2 ? <mark key={at}>{piece}</mark> : piece)) : shown || '\n'}
        {more(text.length - start - shown.length)}
      </span>
    </div>
  )
})

interface FoldProps extends LineOptions {
  file: LinkedFile
  first: number
  last: number
  /** How many lines the first click shows. Later clicks show as many again as are unfolded. */
  stretch: number
  /** Stands for the lines until some are unfolded. */
  label?: string
  /** The end that a click on the label unfolds. */
  opensAt?: End
}

type End = 'start' | 'end'

/** Hidden lines that unfold from either end, as a code review unfolds the context of a diff. */
export function Fold({ file, first, last, stretch, label, opensAt = 'start', ...options }: FoldProps): ReactNode {
  const { t } = options
  const [shown, setShown] = useState<Record<End, FileLine[]>>({ start: [], end: [] })
  const [status, setStatus] = useState<'loading' | 'readFailed' | 'linesGone'>()
  const fold = useRef<HTMLDivElement>(null)
  const [from, to] = [first + shown.start.length, last - shown.end.length]
  const unfolded = shown.start.length + shown.end.length
  const count = Math.min(Math.max(stretch, unfolded), MAX_STRETCH_LINES, to - from + 1)
  const isLastStretch = from + count > to

  async function unfold(end: End): Promise<void> {
    if (status === 'loading') return
    setStatus('loading')
    try {
      const start = end === 'start' ? from : to - count + 1
      const lines = (await (await file.open())?.lines(start, start + count - 1)) ?? []
      const isComplete = lines.length === count
      if (end === 'start') setShown({ ...shown, start: [...shown.start, ...lines] })
      else if (isComplete) setShown({ ...shown, end: [...lines, ...shown.end] })
      setStatus(isComplete ? undefined : 'linesGone')
      // The button is about to go, and the keyboard must not lose its place with it.
      if (isLastStretch && isComplete) fold.current?.focus({ preventScroll: true })
    } catch {
      setStatus('readFailed')
    }
  }

  function button(end: End, text?: string): ReactNode {
    const action = t(isLastStretch ? 'unfold.all' : `unfold.${end}`, { count })
    return (
      <button type="button" className="dcx-link" data-unfold={end} title={action} aria-label={[text, action].filter(Boolean).join(' ')} onClick={() => void unfold(end)}>
        {end === 'start' ? <IconChevronDownOutlineRegular size={12} /> : <IconChevronUpOutlineRegular size={12} />}
        {text ?? t(`unfold.${end}.short`, { count })}
      </button>
    )
  }

  const text = unfolded === 0 && label ? label : t(from === to ? 'gap.one' : 'gap.many', { first: from, last: to })
  return (
    <div className="dcx-fold" ref={fold} tabIndex={-1}>
      <Lines lines={shown.start} {...options} />
      {from <= to && (
        <div className="dcx-gap">
          {file.isGone ? text : button(opensAt, text)}
          <span role="status">{status && !file.isGone && t(status)}</span>
          {!file.isGone && !isLastStretch && button(opensAt === 'start' ? 'end' : 'start')}
        </div>
      )}
      <Lines lines={shown.end} {...options} />
    </div>
  )
}
