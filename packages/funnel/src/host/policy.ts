import type { ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { commandOf, fieldsOf, isRangedRead, isRangedReadback, isReadback } from './call.ts'
import { lengthOf } from './content.ts'

/** Instructions, answers and reports: a model needs every word of them. */
const VERBATIM_TOOLS =
  /^(?:skill|ask_user_question|\w+_plan_mode|\w+_goal|todo_\w+|subagent\w*|report|send_message|list_agents|workflow|ralph|cordis_\w+)$/
const REPORTING_JOBS = /subagent|workflow|ralph/
/** About what the host lets through uncut. Of a longer range, a view keeps more than the host's head and tail would. */
const MAX_RANGE_CHARS = 49_000

/** For each running program, whether every call it has made so far returns text that is left alone. */
const relaying = new WeakMap<symbol, boolean>()

/** Where the only tool is `run_code`, a skill or a slice of a spill reaches the model as a program's output. */
export function noteProgramCall(program: symbol, exec: ToolExecution, result: ToolExecutionResult): void {
  const verbatim = isVerbatim(exec, result) || isReadback(exec.name, fieldsOf(exec.arguments))
  relaying.set(program, (relaying.get(program) ?? true) && verbatim)
}

/** Whether funnel keeps its hands off a direct call's successful result. `enabled` is the user's word on the tool. */
export function isLeftAlone(exec: ToolExecution, result: ToolExecutionResult, enabled: boolean | undefined): boolean {
  if (enabled === false || carriesImage(result)) return true
  const args = fieldsOf(exec.arguments)
  if (isRangedRead(exec.name, args)) return true
  return !enabled && (isVerbatim(exec, result) || relaying.get(exec.token) === true)
}

function isVerbatim({ name, arguments: given }: ToolExecution, { value, content }: ToolExecutionResult): boolean {
  const args = fieldsOf(given)
  if (name === 'job_output') return REPORTING_JOBS.test(String(fieldsOf(fieldsOf(value).job).kind))
  if (commandOf(name, args)) return lengthOf(content) <= MAX_RANGE_CHARS && isRangedReadback(name, args)
  return VERBATIM_TOOLS.test(name) || isRangedRead(name, args) || isReadback(name, args)
}

/** An MCP result's images are in its value, and return to the content only if that is unchanged. */
function carriesImage({ value }: ToolExecutionResult): boolean {
  const blocks = fieldsOf(value).content
  return Array.isArray(blocks) && blocks.some((block) => fieldsOf(block).type === 'image')
}
