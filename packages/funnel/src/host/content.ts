import type { ToolExecutionResult } from '@deepseek-ai/dsh-tools'

export type Content = ToolExecutionResult['content']

/** Joined as the host joins the blocks for the model. */
export function textIn(content: Content): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('')
}

export function lengthOf(content: Content): number {
  return content.reduce((sum, block) => sum + (block.type === 'text' ? block.text.length : 0), 0)
}

/** How many characters of `content` the host would send by itself, given its cap in bytes. */
export function stockCharsOf(content: Content, capBytes: number | undefined): number {
  if (capBytes === undefined) return lengthOf(content)
  return Buffer.from(textIn(content).slice(0, capBytes)).subarray(0, capBytes).toString().length
}
