export interface Subcommand {
  /** One line, for the list of commands. */
  summary: string
  help: string
  run(args: string[]): Promise<void>
}

/** Something the user can put right. It ends the program with status 2, as do the errors of `parseArgs`. */
export class UsageError extends Error {}
