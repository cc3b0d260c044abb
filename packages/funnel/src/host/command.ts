import { report } from '../savings/report.ts'
import { tally } from '../savings/tally.ts'
import { type Command, type Services, type Session, workspaceOf } from './services.ts'

export function funnelCommand(services: Services, folderBytes: (session: Session) => Promise<number>): Command {
  return {
    name: 'funnel',
    description: 'Show what dsh-funnel has saved in this session',
    async handler({ agent: { session } }) {
      const history = services('sessionQuery')
      if (!history) return { kind: 'error', text: 'The figures come from the session log, and this DSH has no sessionQuery service to read it.' }
      const workspace = workspaceOf(services, session).path
      const [{ events }, bytes] = await Promise.all([history.readSession(session.header.id), folderBytes(session)])
      return { kind: 'success', text: report(tally(events, workspace), bytes) }
    },
  }
}
