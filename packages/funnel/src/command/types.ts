export type { Dialect } from '@dsh-context/shared/dsh/shells'

/**
 * What a pipeline is for. `bounded` picks lines by their position, as `tail` and `sed -n` do. `read` prints files,
 * `report` asks a program for information, and `run` tests, builds or installs.
 */
export type Purpose = 'bounded' | 'read' | 'search' | 'listing' | 'report' | 'run' | 'other'

export interface Search {
  /** What it looks for, in RE2's syntax. Absent where it prints the lines that do not match. */
  pattern?: string
  /** `grep -c` prints counts, `grep -l` the names of files, and `grep -o` only the text that matches. */
  prints: 'lines' | 'counts' | 'names' | 'matches'
  /** It also prints the lines around each hit. */
  hasContext: boolean
  /** It prints no file's name before a hit, as with `grep -h`. */
  hidesNames?: true
}

/** What one pipeline prints. In a loop, it prints once each round. */
export interface Part {
  /** The program that the text comes from, in lower case and without a folder or an alias: `npm` in `npm test | tail`. */
  program: string
  /** What that program is for: `run` in `npm test | tail`. */
  origin: Purpose
  /** What the pipeline as a whole is for: `bounded` in `npm test | tail`. */
  purpose: Purpose
  /** The files that it prints, whole or in part, as the command spells them. */
  files: string[]
  /** It prints these files from start to end, line for line. It may number the lines, as `cat -n` does. */
  isWhole?: boolean
  /** The last search in the pipeline, even if `head` then bounds the hits. */
  search?: Search
  /** It asks for the last lines of something. */
  wantsEnd?: boolean
}

/** What a command does, as far as its text tells. */
export interface Command {
  /** One for each pipeline that prints more than a line or two, in order. */
  parts: Part[]
  /** The purpose of each part. */
  purposes: Purpose[]
  /** The files of all parts. */
  files: string[]
  /** The lines that it prints word for word between its parts, as `echo "== tests"` does. */
  labels: string[]
  /** Some part searches. */
  searches: boolean
  /** What its searches look for, in RE2's syntax. */
  pattern?: string
  /** Its last part asks for the last lines of something. */
  wantsEnd: boolean
  /** It sets its own status, as `make >out || { cat out; exit 1; }` does. */
  setsStatus: boolean
  /** Set where it prints this one file, line for line, and nothing else. */
  wholeFile?: string
  /** Set where all that it does is print or search these files, so that running it again gives the same text. */
  onlyReads?: string[]
  /** Each program with its arguments: as written, and again behind each wrapper such as `sudo` or `bash -c`. */
  invocations: string[]
  /** It may leave a persistent shell in another folder, as `cd` and `source` can. */
  changesFolder: boolean
  /** Its first step is a `cd` to an absolute path, so it runs there wherever the shell stood. */
  setsFolder: boolean
  /** Its output may lack failures that a full run would report: it stops at the first ones, shuffles the tests, or is cut by `tail`. */
  mayStopEarly: boolean
}
