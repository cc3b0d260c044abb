import { join } from 'node:path'
import { SPILL_FOLDER } from '@dsh-context/shared'
import { report } from '../savings/report.ts'
import { tally } from '../savings/tally.ts'
import { survey, totalBytes } from '../spill/survey.ts'
import { type Command, type Services, workspaceOf } from './services.ts'

export function funnelCommand(services: Services): Command {
  return {
    name: 'funnel',
    description: 'Show what dsh-funnel has saved in this session',
    async handler({ agent: { session } }) {
      const history = services('sessionQuery')
      if (!history) return { kind: 'error', text: 'The figures come from the session log, and this DSH has no sessionQuery service to read it.' }
      const workspace = workspaceOf(services, session).path
      const [{ events }, { sessions }] = await Promise.all([history.readSession(session.header.id), survey(join(workspace, SPILL_FOLDER))])
      return { kind: 'success', text: report(tally(events, workspace), totalBytes(sessions)) }
    },
  }
}
