// The card of context_query, context_grep and context_slice.
import {
  DisclosureRow,
  IconBrowseOutlineRegular,
  IconClockOutlineRegular,
  IconSearchOutlineRegular,
  TextShimmer,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { parseCallArguments } from '@dsh-context/shared/call-arguments'
import { type FindFile } from '@dsh-context/shared/client/files.ts'
import { parseNote } from '@dsh-context/shared/notes'
import { fileNameOf, formatCount } from '@dsh-context/shared/text'
import { Fragment, type ReactNode, useMemo } from 'react'
import { type CardPage, cardPageOf } from './card-page.ts'
import { Source } from './card-source.tsx'
import { isStatedFact } from './note-strings.ts'
import { isKnownArgument, type ProxyTranslate } from './strings.ts'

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
  findFile: FindFile
  t: ProxyTranslate
}

export function ToolCard({ toolName, phase, block, useDisclosure, findFile, t }: CardProps): ReactNode {
  const { expanded, toggle } = useDisclosure()
  const running = phase !== 'result'
  const text = (block.content ?? []).flatMap((each) => each.text ?? []).join('\n')
  const page = useMemo(() => (running || block.isError ? undefined : cardPageOf(toolName, text)), [running, block.isError, toolName, text])
  const Icon = CARD_ICONS[toolName]
  const outcome = running ? t('running') : block.isError ? t('failed') : page && describePage(toolName, page, t)
  const args = parseCallArguments(block.call?.argsRaw ?? block.argsRaw ?? '')
  const summary = [subjectOf(args, t), outcome].map(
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
        title={t(page?.recap || args.recap === true ? 'recap' : toolName)}
        titleClassName="cpx-title"
        running={running}
        open={expanded && !running}
        expandable={!running}
        expandOnRowClick
        keepContentWhenOpen
        collapsedContent={summary}
        onToggle={toggle}
      >
        <div className="dcx-block">
          <Arguments args={args} t={t} />
          {!page && <div className="dcx-heading">{t('toldModel')}</div>}
          {page ? <Page page={page} findFile={findFile} t={t} /> : <div className="dcx-text cpx-scroll" tabIndex={0}>{text}</div>}
        </div>
      </DisclosureRow>
    </div>
  )
}

/** What was searched for, or read. */
function subjectOf({ pattern, text, citation, seq, cursor }: Record<string, unknown>, t: ProxyTranslate): string {
  const subject = pattern ?? text ?? (typeof citation === 'string' ? fileNameOf(citation) : seq)
  return [subject, cursor && t('nextPage')].filter((part) => part || part === 0).join(' · ')
}

/** The whole call, since the card's row has room for only a part of it. A cursor means nothing to a person, and a recap is named in the title. */
function Arguments({ args, t }: { args: Record<string, unknown>; t: ProxyTranslate }): ReactNode {
  const given = Object.entries(args).filter(([name, value]) => name !== 'cursor' && name !== 'recap' && value !== null && String(value) !== '')
  return (
    <dl className="cpx-arguments">
      {given.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{isKnownArgument(name) ? t(`argument.${name}`) : name}</dt>
          <dd>{typeof value === 'boolean' ? t(value ? 'yes' : 'no') : [value].flat().map((each) => (typeof each === 'string' ? each : JSON.stringify(each))).join(', ')}</dd>
        </Fragment>
      ))}
    </dl>
  )
}

function describePage(tool: string, { sources, shown, total = shown, totalIsLowerBound, next, recap }: CardPage, t: ProxyTranslate): string {
  if (tool === 'context_slice') {
    const count = sources.reduce((sum, { lines }) => sum + lines.length, 0)
    return t(next ? 'lines.part' : count === 1 ? 'lines.one' : 'lines.many', { count: formatCount(count) })
  }
  const unit = recap ? 'items' : 'matches'
  if (total === 0) return t(`${unit}.none`)
  const count = `${formatCount(total)}${totalIsLowerBound ? '+' : ''}`
  return t(`${unit}.${shown < total ? 'part' : count === '1' ? 'one' : 'many'}`, { shown, count })
}

function Page({ page: { sources, note = '', next, recap }, findFile, t }: Pick<CardProps, 'findFile' | 't'> & { page: CardPage }): ReactNode {
  const sentences = parseNote(note)
  const facts = sentences.flatMap(({ kind, text, values }) => (isStatedFact(kind) ? t(`note.${kind}`, { text, ...Object.fromEntries(values.entries()) }) : []))
  const remarks = [sources.length === 0 && !recap && t('nothingFound'), ...facts, next && t('hasNext')].filter(Boolean)
  return (
    <>
      {sources.length > 0 && (
        <div className="cpx-scroll" tabIndex={0}>
          {sources.map((source, index) => (
            <Source key={index} source={source} findFile={findFile} t={t} />
          ))}
        </div>
      )}
      {remarks.length > 0 && <p className="cpx-remarks">{remarks.join(' ')}</p>}
      {/* The rest of the note is advice to the model, and always in English. It stays folded. */}
      {facts.length < sentences.length && (
        <details className="cpx-remarks">
          <summary>{t('toldModel')}</summary>
          <span lang="en">{note}</span>
        </details>
      )}
    </>
  )
}
