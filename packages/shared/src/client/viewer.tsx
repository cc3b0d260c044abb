// The dialog that "Full output" and citations open: a file from one line on, with a search and its path.
import { Button, IconChevronDownOutlineRegular, IconChevronUpOutlineRegular, IconSearchOutlineRegular, Input, Modal, writeClipboard } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { fileNameOf, formatCount } from '../text.ts'
import { type LinkedFile } from './files.ts'
import { Fold, Lines } from './lines.tsx'
import { type SharedTranslate } from './strings.ts'
import { type FileLine, MAX_MATCHES, patternFor } from './text-file.ts'

const LINES_BEFORE = 10
const STRETCH_LINES = 100
/** A search starts once the typing has paused for this long. */
const TYPING_MS = 200

interface ViewerProps {
  file: LinkedFile
  /** The line to mark and scroll to. Without one, the file opens at its top. */
  line?: number
  /** The file's name, unless something says more, such as the command that printed it. */
  title?: string
  onClose(): void
  t: SharedTranslate
}

export function Viewer({ file, line, title = fileNameOf(file.path), onClose, t }: ViewerProps): ReactNode {
  const [current, setCurrent] = useState(line)
  const [query, setQuery] = useState('')
  const [copy, setCopy] = useState<'copyPath' | 'copied' | 'notCopied'>('copyPath')
  const pattern = useMemo(() => (query ? patternFor(query) : undefined), [query])
  return (
    <Modal open onClose={onClose} title={title} closeLabel={t('close')} className="dcx-viewer" contentClassName="dcx-viewer-content">
      <Search file={file} query={query} current={current} onQuery={setQuery} onMatch={setCurrent} t={t} />
      <FileWarning file={file} t={t} />
      <Excerpt key={current} file={file} line={current} pattern={pattern} t={t} />
      <div className="dcx-bar">
        <code>{file.path}</code>
        <Button variant="outline" size="sm" aria-live="polite" onClick={() => void writeClipboard(file.path).then((done) => setCopy(done ? 'copied' : 'notCopied'))}>
          {t(copy)}
        </Button>
      </div>
    </Modal>
  )
}

export function FileWarning({ file: { isGone, hasChanged }, t }: Pick<ViewerProps, 'file' | 't'>): ReactNode {
  return (isGone || hasChanged) && <div className="dcx-warning" role="status">{t(isGone ? 'expiredWhy' : 'changed')}</div>
}

interface SearchProps extends Pick<ViewerProps, 'file' | 't'> {
  query: string
  current?: number
  onQuery(query: string): void
  onMatch(line: number): void
}

function Search({ file: { open }, query, current = 0, onQuery, onMatch, t }: SearchProps): ReactNode {
  const [found, setFound] = useState<{ query: string; lines?: number[] }>()
  useEffect(() => {
    if (!query) return undefined
    const stop = new AbortController()
    const timer = setTimeout(async () => {
      const lines = await open().then((text) => text?.search(query, stop.signal)).catch(() => undefined)
      if (stop.signal.aborted) return
      setFound({ query, lines })
      if (lines?.length) onMatch(lines[0]!)
    }, TYPING_MS)
    return () => {
      clearTimeout(timer)
      stop.abort()
    }
  }, [open, query, onMatch])

  const lines = found?.query === query ? found.lines : undefined
  const step = (by: number): void => void (lines?.length && onMatch(lines.at((lines.indexOf(current) + by) % lines.length)!))

  function status(): string {
    if (!lines) return t(found?.query === query ? 'readFailed' : 'loading')
    if (lines.length === 0) return t('search.none')
    return t('search.place', { place: formatCount(lines.indexOf(current) + 1), count: formatCount(lines.length) + (lines.length === MAX_MATCHES ? '+' : '') })
  }

  return (
    <div className="dcx-bar" role="search">
      <Input
        type="search"
        icon={<IconSearchOutlineRegular size={14} />}
        aria-label={t('search')}
        placeholder={t('search')}
        value={query}
        data-modal-autofocus
        onChange={(event) => onQuery(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && step(event.shiftKey ? -1 : 1)}
      />
      <span role="status">{query && status()}</span>
      <Button size="sm" aria-label={t('search.previous')} disabled={!lines?.length} onClick={() => step(-1)}>
        <IconChevronUpOutlineRegular size={14} />
      </Button>
      <Button size="sm" aria-label={t('search.next')} disabled={!lines?.length} onClick={() => step(1)}>
        <IconChevronDownOutlineRegular size={14} />
      </Button>
    </div>
  )
}

/** The lines around one line, with all before and after them folded. */
function Excerpt({ file, line = 0, ...options }: Pick<ViewerProps, 'file' | 'line' | 't'> & { pattern?: RegExp }): ReactNode {
  const { open } = file
  const first = Math.max(1, line - LINES_BEFORE)
  const [lines, setLines] = useState<FileLine[]>()
  const [total, setTotal] = useState(0)
  const [hasFailed, setFailed] = useState(false)
  const box = useRef<HTMLDivElement>(null)
  useEffect(() => {
    async function load(): Promise<void> {
      const text = await open()
      setLines((await text?.lines(first, first + STRETCH_LINES - 1)) ?? [])
      setTotal((await text?.countLines()) ?? 0)
    }
    load().catch(() => setFailed(true))
  }, [open, first])
  useEffect(() => void (box.current?.querySelector('[aria-current] mark') ?? box.current?.querySelector('[aria-current]'))?.scrollIntoView({ block: 'center' }), [lines, options.pattern])

  const next = first + (lines?.length ?? 0)
  const remark = hasFailed ? 'readFailed' : !lines ? 'loading' : line >= next && !file.isGone && 'linesGone'
  return (
    <div className="dcx-block dcx-text" ref={box} tabIndex={0}>
      {lines && first > 1 && <Fold file={file} first={1} last={first - 1} stretch={STRETCH_LINES} opensAt="end" {...options} />}
      {lines && <Lines lines={lines} current={line} {...options} />}
      {next <= total && <Fold file={file} first={next} last={total} stretch={STRETCH_LINES} {...options} />}
      {remark && <div role="status">{options.t(remark)}</div>}
    </div>
  )
}
