// Reads a logged call's arguments. Browsers load this file too.

/** The arguments that say most about a call, the best first. */
const TELLING_ARGUMENTS = ['pattern', 'file_path', 'citation', 'path', 'command', 'url', 'query', 'text', 'description']

/** A model can write arguments that are not JSON, and those read as none. */
export function parseCallArguments(json: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(json)) as Record<string, unknown>
  } catch {
    return {}
  }
}

/** What a call is about, such as its command, pattern or path. Empty where no argument is text. */
export function subjectOfCall(args: Record<string, unknown>): string {
  const values = [...TELLING_ARGUMENTS.map((name) => args[name]), ...Object.values(args)]
  return values.find((value): value is string => typeof value === 'string' && value.trim() !== '') ?? ''
}
