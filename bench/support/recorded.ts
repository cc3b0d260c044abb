// Logs the recorded sessions of other coding agents as sessions of DSH. No recorded command is run: a stand-in for `bash` returns its output.
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { gunzipSync } from 'node:zlib'
import type { Log } from '../../packages/context-proxy/test/support/log.ts'
import type { InsideHost } from './inside-host.ts'

export const RECORDED_SESSIONS = resolve(import.meta.dirname, '../../../shared/sessions/dev-sessions.jsonl.gz')
/** A patch row that makes way for the stand-in. */
export const WITHOUT_BASH = { id: 'tool-bash', disabled: true }

type ToolStep = { role: 'tool'; name: string; args: object; output: string; exitCode?: number; isError?: boolean }
export type Step = { role: 'user' | 'assistant'; text: string } | ToolStep

export function readRecorded(): { id: string; steps: Step[] }[] {
  return gunzipSync(readFileSync(RECORDED_SESSIONS)).toString().trim().split('\n').map((line) => JSON.parse(line))
}

export class Recorder {
  #host: InsideHost
  #running?: ToolStep

  constructor(host: InsideHost) {
    this.#host = host
    host.ctx.get('tools').register({
      name: 'bash',
      description: 'Returns recorded output.',
      parameters: { type: 'object', additionalProperties: true },
      output: { schema: { type: 'object', additionalProperties: true }, render: (_: unknown, { text }: { text: string }) => [{ type: 'text', text }] },
      execute: async () => valueOf(this.#running!),
    })
  }

  /** A command's output passes through funnel, and other results are logged as they were recorded. Returns the seq of each step. */
  async log(log: Log, steps: Step[]): Promise<(number | undefined)[]> {
    const seqs = []
    for (const step of steps) {
      if (step.role === 'tool') {
        const callId = log.request(step.name, step.args)
        this.#running = step
        seqs.push(log.result(callId, step.name === 'bash' ? await this.#host.call(log, 'bash', step.args, callId) : step.output, step.isError))
      } else seqs.push(step.text ? log[step.role](step.text) : undefined)
    }
    return seqs
  }
}

function valueOf({ output, exitCode = 0 }: ToolStep): object {
  const text = exitCode ? `${output.replace(/\n$/, '')}\n[exit code: ${exitCode}]` : output || '(no output)'
  return { text, kind: 'foreground', exitCode, signal: null, timedOut: false, stdout: { text: output, truncated: false }, stderr: { text: '', truncated: false } }
}
