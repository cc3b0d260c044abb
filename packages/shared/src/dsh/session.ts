export interface SessionHeader {
  id: string
  /** The format of its log. */
  version?: number
  cwd?: string
  /** A plain fork has none after 0.2.1. */
  parentSession?: string
  /** How 0.1.0 marks a fork, and how later hosts do. */
  seedLength?: number
  isSeeded?: boolean
}

/** Whether a session began with another's events. */
export function isFork({ seedLength = 0, isSeeded = seedLength > 0 }: SessionHeader): boolean {
  return isSeeded
}
