// Shows the savings to people: `/funnel` on every host, and a projection for the browser where there is one.
import type { Context } from '@deepseek-ai/cordis'
import { forEachYielding, readEvents, serviceLookup, yielder } from '@dsh-context/shared'
import { describeUnused } from '@dsh-context/shared/config/status'
import type { OwnStatus } from '@dsh-context/shared/dsh/config-status'
import { registerProjection, type SessionProjections } from '@dsh-context/shared/dsh/projections'
import { countEvent, emptyCount, type SavingsCount } from '../savings/count.ts'
import { savingsProjection } from '../savings/projection.ts'
import { report } from '../savings/report.ts'
import type { Command, Services, Session } from './services.ts'

/** How far each session is counted, so that the next `/funnel` folds only the events since. */
const counted = new WeakMap<Session, { count: SavingsCount; events: number }>()

type FolderBytes = (session: Session) => Promise<number>

export function showSavings(ctx: Context, folderBytes: FolderBytes, status: () => OwnStatus): void {
  ctx.inject(['commands'], (scope) => {
    const services: Services = serviceLookup(scope)
    services('commands')!.register(funnelCommand(ctx, folderBytes, status))
  })
  ctx.inject(['sessionProjections', 'clientModules'], (scope) => {
    const service = serviceLookup<{ sessionProjections: SessionProjections }>(scope)
    registerProjection(service('sessionProjections')!, savingsProjection())
  })
}

function funnelCommand(ctx: Context, folderBytes: FolderBytes, status: () => OwnStatus): Command {
  return {
    name: 'funnel',
    description: 'Show what dsh-funnel has saved in this session',
    async handler({ agent: { session } }) {
      const [{ ledger }, bytes] = await Promise.all([countSession(ctx, session), folderBytes(session)])
      // Without the web UI, this is the only place where a person sees them.
      const warnings = status().unused.map(describeUnused)
      return { kind: 'success', text: [report(ledger, bytes), ...warnings].join('\n') }
    },
  }
}

/** The host would fold a projection that it has not yet met in one go, on the event loop. This fold yields. */
async function countSession(ctx: Context, session: Session): Promise<SavingsCount> {
  const known = counted.get(session)
  const events = (await readEvents(ctx, session.header.id)).slice(known?.events)
  let count = known?.count ?? emptyCount(session.header)
  await forEachYielding(events, yielder(), (event) => void (count = countEvent(count, event)))
  counted.set(session, { count, events: (known?.events ?? 0) + events.length })
  return count
}
