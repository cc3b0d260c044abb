import type { Context } from '@deepseek-ai/cordis'
import type { ToolDefinition, ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'

export type Content = ToolExecutionResult['content']

/** Each block starts a line, so that a view never quotes the end of one and the start of the next as one line. */
export function textIn(content: Content): string {
  const texts = content.flatMap((block) => (block.type === 'text' && block.text !== '' ? block.text : []))
  return texts.map((text, at) => (at === 0 || text.startsWith('\n') || texts[at - 1]!.endsWith('\n') ? text : `\n${text}`)).join('')
}

export function lengthOf(content: Content): number {
  return content.reduce((sum, block) => sum + (block.type === 'text' ? block.text.length : 0), 0)
}

/** How the tool of a direct call turns its value into content. `ctx.tools` would throw once the plugin has been reloaded. */
export function outputOf(ctx: Context, { name, agent }: ToolExecution): ToolDefinition['output'] | undefined {
  return ctx.get('tools')?.get(name, agent)?.output
}
