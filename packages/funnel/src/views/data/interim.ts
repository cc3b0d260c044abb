// Stands in until the table of line patterns has these.
export const FAILURE_WORD = /\b(?:errors?|errored|fail(?:s|ed|ing|ures?)?|fatal|critical|crashed|panic|exception|traceback|timed out|denied|rejected|unhealthy)\b|错误|失败|异常/i

export function reportOf(text: string): { role: string } | undefined {
  return /\b(?:ERROR|FATAL|WARN(?:ING)?)\b|Permission denied/.test(text) ? { role: 'error' } : undefined
}
