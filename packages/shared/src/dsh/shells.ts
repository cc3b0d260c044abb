// Which tools run commands, and in which shell. Other plugins' shells are known by the words in their names, as in `ops_bash`.

export const DIALECTS = ['bash', 'pwsh'] as const

export type Dialect = (typeof DIALECTS)[number]

export interface ShellCall {
  command: string
  /** Absent where the tool's name does not tell, as with a terminal. */
  dialect?: Dialect
}

/** The shells that an agent is likeliest to have. */
export const SHELL_TOOLS: Record<Dialect, readonly string[]> = { bash: ['bash', 'ops_bash'], pwsh: ['pwsh'] }

const withWord = (words: string): RegExp => new RegExp(`(?:^|[^a-z])(?:${words})(?![a-z])`, 'i')

const BASH = withWord('(?:git)?bash|z?sh|wsl|ops_run')
const PWSH = withWord('pwsh|powershell')
const ANY_SHELL = withWord('shell|ssh|terminal|(?:run|exec|execute|start)[_-]?(?:command|cmd|process)')
/** A terminal's job is labelled with the terminal's id and then the text that was sent. */
const TERMINAL_JOB = 'pty-send'

/** DSH's own shells and their jobs, whose results say how the command ended. */
export function isHostShell(tool: string): boolean {
  return tool === 'bash' || tool === 'pwsh' || tool === 'job_output'
}

/** Whether a tool's results are what commands printed. */
export function runsCommands(tool: string): boolean {
  return tool.endsWith('job_output') || dialectOf(tool) !== undefined || ANY_SHELL.test(tool)
}

/** The command that a call runs, or that the job in its `value` does. */
export function shellCallOf(tool: string, args: Record<string, unknown>, value?: unknown): ShellCall | undefined {
  if (!runsCommands(tool)) return undefined
  const command = args.command ?? args.cmd ?? (tool === 'terminal_send' ? args.text : undefined)
  if (typeof command === 'string') return { command, dialect: dialectOf(tool) }
  const { kind, label } = (value as { job?: { kind?: unknown; label?: unknown } } | null | undefined)?.job ?? {}
  if (typeof label !== 'string') return undefined
  return { command: kind === TERMINAL_JOB ? label.replace(/^\S+: /, '') : label, dialect: dialectOf(String(kind)) }
}

function dialectOf(name: string): Dialect | undefined {
  return PWSH.test(name) ? 'pwsh' : BASH.test(name) ? 'bash' : undefined
}
