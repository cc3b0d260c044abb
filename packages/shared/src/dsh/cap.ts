import type { Context } from '@deepseek-ai/cordis'

export type Listener = Context['events']['_hooks'][string][number]

/** The config of the host's `spill-policy`, which cuts a longer result to its head and tail. Bytes until 0.1.5, tokens from 0.2. */
export interface HostCap {
  maxInlineBytes?: number
  maxInlineTokens?: number
}

/** The host's own estimate: a text block costs a token for every four characters, and four tokens more. */
export const CHARS_PER_TOKEN = 4
const BLOCK_TOKENS = 4
/** A result that the cap has cut is four blocks (head, gap, tail and notice), and their rounding costs about one token. */
const CUT_RESULT_TOKENS = 4 * BLOCK_TOKENS + 1

/** Cordis's private list of an event's listeners, in the order in which they run. It has no other way to see or order them. */
export function listenersOf(ctx: Context, event: string): Listener[] {
  // oxlint-disable-next-line no-underscore-dangle
  return ctx.events._hooks?.[event] ?? []
}

/** Undefined where the host does not cap results. */
export function hostCapOf(ctx: Context): HostCap | undefined {
  return listenersOf(ctx, 'tools/post-execute').find((hook) => hook.ctx.fiber.name === 'spill-policy')?.ctx.fiber.config
}

/** How many characters of a result the host would send by itself. */
export function stockCharsOf(text: string, { maxInlineBytes, maxInlineTokens = Infinity }: HostCap = {}): number {
  if (maxInlineBytes !== undefined) return Buffer.from(text.slice(0, maxInlineBytes)).subarray(0, maxInlineBytes).toString().length
  const passesWhole = text.length <= (maxInlineTokens - BLOCK_TOKENS) * CHARS_PER_TOKEN
  return passesWhole ? text.length : Math.max(0, maxInlineTokens - CUT_RESULT_TOKENS) * CHARS_PER_TOKEN
}
