// Scores the recorded sessions with only their shell results shortened, each by itself and with no host. That takes seconds, where a replay takes minutes.
import { existsSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { shownOf } from './answers.ts'
import { readRecorded, RECORDED_SESSIONS } from './recorded.ts'

/** Empty where the data is absent. */
export async function scoreShellResults(): Promise<Record<string, number>> {
  if (!existsSync(RECORDED_SESSIONS)) return {}
  const { scoreAll } = await import(new URL('score.mjs', pathToFileURL(RECORDED_SESSIONS)).href)
  const sessions = readRecorded()
  const ours = []
  let chars = 0
  for (const { id, steps } of sessions) {
    const shown: Record<number, string> = {}
    for (const [at, step] of steps.entries()) {
      if (step.role !== 'tool' || step.name !== 'bash') continue
      shown[at] = await shownOf({ command: (step.args as { command: string }).command, exitCode: step.exitCode ?? 0, output: step.output })
      chars += shown[at].length
    }
    ours.push({ id, shown, schemaChars: 0 })
  }
  const { table } = scoreAll(sessions, sessions.map(({ id }) => ({ id, shown: {}, schemaChars: 0 })), ours)
  return { 'sessions: shell characters': chars, 'sessions: follow-ups': table.all['follow-ups'] }
}
