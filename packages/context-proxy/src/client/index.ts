// The proxy's browser half: a card for each of its tools, and the settings form.
import { fileFinder } from '@dsh-context/shared/client/files.ts'
import { type ClientContext, startBrowserHalf } from '@dsh-context/shared/client/host.ts'
import { addSettingsForm } from '@dsh-context/shared/client/settings.tsx'
import { FIELDS } from '../fields.ts'
import { CARD_ICONS, ToolCard } from './card.tsx'
import styles from './cards.css'
import { STRINGS } from './strings.ts'

export function apply(root: ClientContext): void {
  startBrowserHalf(root, { name: 'dsh-context-proxy', strings: STRINGS, styles }, (half) => {
    for (const tool of Object.keys(CARD_ICONS)) {
      half.fill('tool.call.toolview', { key: tool, inject: (sessionId) => ({ findFile: fileFinder(half.ctx, sessionId) }) }, ToolCard)
    }
    addSettingsForm(half, FIELDS)
  })
}
