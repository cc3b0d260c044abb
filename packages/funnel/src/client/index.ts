// Funnel's browser half: the Funnel tab, the links under a turn, and the settings form.
import { fileFinder } from '@dsh-context/shared/client/files.ts'
import { type ClientContext, startBrowserHalf } from '@dsh-context/shared/client/host.ts'
import { addSettingsForm } from '@dsh-context/shared/client/settings.tsx'
import { plainTextOf, type RawEvent, toolResultOf } from '@dsh-context/shared/dsh/events'
import { FIELDS } from '../fields.ts'
import styles from './funnel.css'
import type { SessionSources } from './props.ts'
import { STRINGS } from './strings.ts'
import { FunnelTab } from './tab.tsx'
import { TurnLinks } from './turn-links.tsx'

/** After Chat and Trajectory. */
const TAB_ORDER = 20

export function apply(root: ClientContext): void {
  startBrowserHalf(root, { name: 'dsh-funnel', strings: STRINGS, styles }, (half) => {
    const { name, ctx, fill } = half
    const inject = (sessionId: string): SessionSources => ({ findFile: fileFinder(ctx, sessionId), resultText: (seq) => resultText(ctx, sessionId, seq) })
    fill('conversation.view', { id: name, order: TAB_ORDER, label: () => ctx.locale.bind(name)('tab'), inject }, FunnelTab)
    fill('conversation.chat.turnTail', { id: name, inject }, TurnLinks)
    addSettingsForm(half, FIELDS)
  })
}

/** The page holds only a session's latest results, so a view is fetched when its row is opened. */
async function resultText(ctx: ClientContext, sessionId: string, seq: number): Promise<string | undefined> {
  const address = ctx.sessions.binding(sessionId)?.session.sessionAddress()
  const page = await ctx.remote.session.page({ address, throughSeq: seq, maxMessages: 1 })
  const event = page.ok ? (page.value.records.at(-1)?.event as RawEvent | undefined) : undefined
  return event && (toolResultOf(event)?.text ?? plainTextOf(event))
}
