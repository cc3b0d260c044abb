// A plugin that measures, from inside the host, each call from the tool's return to its final result.
import { createHook } from 'node:async_hooks'
import { appendFileSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'

export interface Probe {
  ms: number
  longestStallMs: number
  peakRssBytes: number
  /** Asynchronous file system requests. */
  fileRequests: number
  /** Since the host started. */
  hostCpuMs: number
}

export const name = 'probe'
export const inject = ['tools']

export function apply(ctx: Context, { report }: { report: string }): void {
  let finish: (() => Probe) | undefined
  ctx.on('tools/pre-execute', (exec, next) => {
    const tool = ctx.tools.get(exec.name, exec.agent) as ToolDefinition
    const { execute } = tool
    // Funnel's listener is the innermost, so only the tool's own body is earlier.
    tool.execute = async (...args) => {
      tool.execute = execute
      const value = await execute(...args)
      finish = startMeasuring()
      return value
    }
    return next()
  })
  ctx.on('tools/result', () => void appendFileSync(report, `${JSON.stringify(finish?.())}\n`))
}

function startMeasuring(): () => Probe {
  const probe: Probe = { ms: 0, longestStallMs: 0, peakRssBytes: 0, fileRequests: 0, hostCpuMs: 0 }
  const started = performance.now()
  let lastTick = started
  function tick(): void {
    const now = performance.now()
    probe.longestStallMs = Math.max(probe.longestStallMs, now - lastTick)
    lastTick = now
  }
  const timer = setInterval(tick, 1)
  const requests = createHook({ init: (_id, type) => void (type.startsWith('FSREQ') && probe.fileRequests++) }).enable()
  return () => {
    tick()
    clearInterval(timer)
    requests.disable()
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage()
    return { ...probe, ms: lastTick - started, peakRssBytes: maxRSS * 1024, hostCpuMs: (userCPUTime + systemCPUTime) / 1000 }
  }
}
