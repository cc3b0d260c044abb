import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createHome, dshEnvironment, type Plugin } from './home.ts'
import { type Host, host as chosenHost, MIDDLE_HOST } from './host.ts'
import { type Ending, launchAlone, launchShared, type ProcessOptions } from './launch.ts'
import { type Conversation, type ModelRequest, type Script, startModel } from './model.ts'
import { insertPlugin, patchFile } from './patch.ts'
import type { ResumeConfig } from './resume-plugin.ts'
import { scratchFolder } from './scratch.ts'

export interface RunOptions extends Partial<ProcessOptions> {
  script: Script
  /** Scripts for subagents, keyed by a phrase of their prompts. */
  others?: Record<string, Script>
  task?: string
  /** The one that `DSH_HOST` names, by default. */
  host?: Host
  /** Installed into a new home, unless `home` is given. */
  plugins?: readonly Plugin[]
  home?: string
  workspace?: string
  /** Rows of a `--patch` file. */
  patch?: object[]
  env?: NodeJS.ProcessEnv
  /** The id of a session of `home` to continue. */
  resume?: string
  /** A slash command to run in the resumed session, before the task. */
  command?: string
  /** Gives DSH a process of its own, which a fixture that patches the host's classes needs. Outside the tests it always gets one. */
  alone?: boolean
  /** Return, rather than throw, when DSH exits with an error. */
  mayFail?: boolean
}

/** The first agent's conversation, and everything around it. */
export interface Run extends Conversation, Ending {
  conversations: Conversation[]
  allRequests: ModelRequest[]
  home: string
  workspace: string
}

const RUN_TIMEOUT_MS = 220_000

/** Uncompressed logs, so that tests can read them. */
function plainLogs(home: string): object {
  return { id: 'session-persistence-jsonl', config: { root: join(home, 'sessions'), compression: 'none' } }
}

/** Makes the host prune and summarize at about 20,000 tokens. */
export const EARLY_COMPACTION = { id: 'compaction-basic', config: { thresholdRatio: 0.02, retainRatio: 0.002 } }

/** Puts the `minimal` preset's shell, which keeps its state and returns plain text, in place of the usual one. */
export const PERSISTENT_SHELL = [
  { id: 'tool-bash', disabled: true },
  { insert: ['dsh-terminal', 'dsh-terminal-bash', 'dsh-tool-bash-persistent'].map((id) => ({ id, name: `@deepseek-ai/${id}` })) },
]

/** The environment in which `run_code` is the model's only tool. */
export const PROGRAMS_ONLY = { DSH_TOOLS_MODE: chosenHost.since('0.1.5') ? 'ptc' : 'code' }

/** Runs one task through the real `dsh --profile headless`, against the scripted model. */
export async function runDsh(options: RunOptions): Promise<Run> {
  const { host = chosenHost, task = 'Do the scripted task.', home = createHome(options.plugins ?? [], 'headless', host), workspace = scratchFolder('workspace') } = options
  const rows = [
    plainLogs(home),
    // With the first of these rows that wheel does not boot. With the second, a plugin in a loose file makes every request fail.
    ...(host.name === MIDDLE_HOST ? ['session-title-llm', 'plugin-package-inventory-deepseek'].map((id) => ({ id, disabled: true })) : []),
    ...(options.resume ? resumeRows({ sessionId: options.resume, command: options.command, task }) : []),
    ...(options.patch ?? []),
  ]
  const patch = patchFile(rows)
  const model = await startModel(options.script, options.others)
  try {
    const env = { ...dshEnvironment(home, model.url, host), ...options.env }
    const launch = options.alone || !process.env.VITEST ? launchAlone : launchShared
    const ending = await launch(host, { args: ['--profile', 'headless', '--patch', patch, task], cwd: workspace, env }, { timeoutMs: RUN_TIMEOUT_MS, ...options })
    if (ending.exitCode !== 0 && !options.mayFail) throw new Error(`dsh ended with ${ending.exitCode ?? 'a signal'}\n${ending.stderr}${ending.stdout}`)
    const { conversations, requests: allRequests } = model
    const first = conversations[0] ?? { sessionId: '', requests: [], results: [] }
    return { ...first, conversations, allRequests, home, workspace, ...ending }
  } finally {
    await model.close()
  }
}

function resumeRows(config: ResumeConfig): object[] {
  return [{ id: 'headless-runner', disabled: true }, insertPlugin('resume', join(import.meta.dirname, 'resume-plugin.ts'), config)]
}

/** The records that DSH stored for a session: its header, then its events. */
export function readSessionLog({ home, sessionId }: Pick<Run, 'home' | 'sessionId'>): unknown[] {
  const [file] = globSync(`sessions/**/${sessionId}/session*.jsonl`, { cwd: home })
  if (!file) throw new Error(`No log of ${sessionId}`)
  return readFileSync(join(home, file), 'utf8').split('\n').slice(0, -1).map((line) => JSON.parse(line))
}
