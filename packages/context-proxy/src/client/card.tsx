// The card of context_query, context_grep and context_slice.
import {
  DisclosureRow,
  IconBrowseOutlineRegular,
  IconClockOutlineRegular,
  IconSearchOutlineRegular,
  TextShimmer,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { parseCallArguments } from '@dsh-context/shared/call-arguments'
import { ExpiredTag, FileLink, fileNameOf, type SessionFiles, useLinkedFile } from '@dsh-context/shared/client/files.tsx'
import { Fragment, type ReactNode, useMemo } from 'react'
import { type CardPage, cardPageOf, type CardSource } from './card-page.ts'
import type { ProxyTranslate } from './strings.ts'

export const CARD_ICONS = {
  context_query: IconClockOutlineRegular,
  context_grep: IconSearchOutlineRegular,
  context_slice: IconBrowseOutlineRegular,
}

interface CardProps {
  toolName: keyof typeof CARD_ICONS
  phase: 'preparing' | 'start' | 'result'
  /** A running call has its arguments at the top, and a finished one under `call`. */
  block: { argsRaw?: string; call?: { argsRaw: string }; content?: { text?: string }[]; isError?: boolean }
  useDisclosure(): { expanded: boolean; toggle(): void }
  files: SessionFiles
  t: ProxyTranslate
}

export function ToolCard({ toolName, phase, block, useDisclosure, files, t }: CardProps): ReactNode {
  const { expanded, toggle } = useDisclosure()
  const running = phase !== 'result'
  const text = (block.content ?? []).flatMap((each) => each.text ?? []).join('\n')
  const page = useMemo(() => (running || block.isError ? undefined : cardPageOf(toolName, text)), [running, block.isError, toolName, text])
  const Icon = CARD_ICONS[toolName]
  const outcome = running ? t('running') : block.isError ? t('failed') : page && describePage(toolName, page, t)
  const summary = [subjectOf(block.call?.argsRaw ?? block.argsRaw ?? '', t), outcome].map(
    (part, index) =>
      part && (
        <Fragment key={index}>
          <span className="cpx-dot" data-shimmer-decoration aria-hidden />
          <TextShimmer className={index === 0 ? 'cpx-subject dcx-clip' : 'cpx-outcome'}>{part}</TextShimmer>
        </Fragment>
      ),
  )
  return (
    <div className="cpx-card" data-tool={toolName} data-state={running ? 'running' : block.isError ? 'error' : 'ok'}>
      <DisclosureRow
        icon={<Icon size={14} />}
        title={t(toolName)}
        titleClassName="cpx-title"
        running={running}
        open={expanded && !running}
        expandable={!running}
        expandOnRowClick
        keepContentWhenOpen
        collapsedContent={summary}
        onToggle={toggle}
      >
        <div className="dcx-block">{page ? <Page page={page} files={files} t={t} /> : <div className="dcx-text cpx-scroll">{text}</div>}</div>
      </DisclosureRow>
    </div>
  )
}

/** What was searched for, or read. */
function subjectOf(json: string, t: ProxyTranslate): string {
  const { pattern, text, citation, seq, cursor } = parseCallArguments(json)
  const subject = pattern ?? text ?? (typeof citation === 'string' ? fileNameOf(citation) : seq)
  return [subject, cursor && t('nextPage')].filter((part) => part || part === 0).join(' · ')
}

function describePage(tool: string, { sources, shown, total = shown, totalIsLowerBound, next }: CardPage, t: ProxyTranslate): string {
  if (tool === 'context_slice') {
    const count = sources.reduce((sum, { lines }) => sum + lines.length, 0)
    return t(next ? 'lines.part' : count === 1 ? 'lines.one' : 'lines.many', { count: count.toLocaleString('en-US') })
  }
  if (total === 0) return t('matches.none')
  const count = `${total.toLocaleString('en-US')}${totalIsLowerBound ? '+' : ''}`
  return t(shown < total ? 'matches.part' : count === '1' ? 'matches.one' : 'matches.many', { shown, count })
}

function Page({ page: { sources, note, next }, files, t }: Pick<CardProps, 'files' | 't'> & { page: CardPage }): ReactNode {
  const remarks = [sources.length === 0 && t('nothingFound'), note, next && t('hasNext')].filter(Boolean)
  return (
    <>
      {sources.length > 0 && (
        <div className="cpx-scroll" tabIndex={0}>
          {sources.map((source, index) => (
            <Source key={index} source={source} files={files} t={t} />
          ))}
        </div>
      )}
      {remarks.length > 0 && <p className="cpx-remarks">{remarks.join(' ')}</p>}
    </>
  )
}

function Source({ source: { citation, path, first, origin, lines }, files, t }: Pick<CardProps, 'files' | 't'> & { source: CardSource }): ReactNode {
  const file = useLinkedFile(files, path)
  return (
    <section className="cpx-source">
      <div className="dcx-heading">
        <FileLink file={file} line={first} title={citation} className="cpx-citation dcx-clip">
          {fileNameOf(citation)}
        </FileLink>
        <ExpiredTag file={file} t={t} />
        <span className="cpx-origin dcx-clip">{origin}</span>
      </div>
      <div className="dcx-text cpx-lines">
        {lines.map(({ line, isMatch, text }, index) => (
          <Fragment key={index}>
            {line !== undefined && (
              <FileLink file={file} line={line} title={t('openAtLine', { line })} className="cpx-number">
                {line}
              </FileLink>
            )}
            <span className={isMatch ? 'cpx-line' : 'cpx-line cpx-context'}>{text || '\n'}</span>
          </Fragment>
        ))}
      </div>
    </section>
  )
}
