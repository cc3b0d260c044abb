// Before each request the host measures the conversation. Past a threshold it prunes long results and summarizes old steps.
import { CHARS_PER_TOKEN } from './cap.ts'
import type { LiveSession } from './context.ts'
import { serviceLookup, type ServiceSource } from './services.ts'

interface Policy {
  thresholdRatio?: number
  /** From 0.2 the threshold also leaves room for the answer, and for this much more. */
  headroomTokens?: number
}

interface Compaction {
  config?: Policy & { auto?: boolean; modelPolicies?: (Policy & { provider: string; model: string })[] }
}

interface CompactionServices {
  compaction: Compaction
  /** In the web profile, each preset has a compaction service of its own. */
  agentPresets: { serviceFor?(agent: object, name: 'compaction'): Compaction | undefined }
  tokenMeter: { measure(session: LiveSession): { totalTokens: number } }
}

/** The host's default, assumed for any other engine. */
const THRESHOLD_RATIO = 0.8
/** The host lets no result be much longer. */
const MAX_RESULT_CHARS = 64_000
/** For what else may enter with the next step, such as line numbers, a reminder or a word from the user. */
const SPARE_CHARS = 8000

/** Whether a result of `resultChars`, and `pendingResults` more of unknown size, may take the conversation past the threshold. */
export function mayCompact(ctx: ServiceSource, agent: { session: LiveSession }, resultChars: number, pendingResults: number): boolean {
  const service = serviceLookup<CompactionServices>(ctx)
  const { session } = agent
  const { config = {} } = service('agentPresets')?.serviceFor?.(agent, 'compaction') ?? service('compaction') ?? {}
  const [request, windowTokens, meter] = [session.requestHeader()?.config, session.requestContext()?.contextWindow, service('tokenMeter')]
  if (config.auto === false || !request || !windowTokens || !meter) return false
  const own = config.modelPolicies?.find(({ provider, model }) => provider === request.provider && model === request.model)
  const headroom = own?.headroomTokens ?? config.headroomTokens
  const byRatio = windowTokens * (own?.thresholdRatio ?? config.thresholdRatio ?? THRESHOLD_RATIO)
  const threshold = Math.min(byRatio, headroom === undefined ? Infinity : windowTokens - (request.maxTokens ?? 0) - headroom)
  const comingChars = Math.min(resultChars, MAX_RESULT_CHARS) + pendingResults * MAX_RESULT_CHARS + SPARE_CHARS
  return meter.measure(session).totalTokens + comingChars / CHARS_PER_TOKEN >= threshold
}
