/** One program of a pipeline. */
export interface Stage {
  words: string[]
  /** Its standard output goes to a file. */
  redirected: boolean
}

export type Pipeline = Stage[]

const TOKENS = [
  /(?<pipe>\|&|\|(?!\|))/,
  /(?<redirect>\d?>&[\d-]|[\d&]?>>?|<+)/,
  /(?<end>[;&|()\n])/,
  /#.*/,
  /(?<word>(?:'[^']*'?|"(?:[^"\\]|\\[^])*"?|\\[^]|[^\s;&|()<>'"\\])+)/,
]
const TOKEN = new RegExp(TOKENS.map(({ source }) => source).join('|'), 'g')
/** What `$(…)` prints goes into the command, not to the terminal. */
const SUBSTITUTION = /\$\([^()]{0,400}(?:\([^()]{0,400}\)[^()]{0,400})?\)/g
const HERE_DOCUMENT = /(?<!<)<<-? ?['"]?(\w+)/

/** The pipelines of a shell command, read just well enough to tell which programs print to the terminal. */
export function pipelinesOf(command: string): Pipeline[] {
  let stage: Stage = { words: [], redirected: false }
  const pipelines: Pipeline[] = [[stage]]
  let isTarget = false
  const plain = withoutHereDocuments(command).replaceAll('\\\n', ' ').replace(SUBSTITUTION, '_')
  for (const { groups } of plain.matchAll(TOKEN)) {
    const { pipe, redirect, end, word } = groups!
    if (word && !isTarget) stage.words.push(word.replace(/^(['"])([^]*)\1$/, '$2'))
    isTarget = redirect !== undefined && !redirect.includes('>&')
    if (redirect && /^[1&]?>>?$/.test(redirect)) stage.redirected = true
    if ((!pipe && !end) || stage.words.length === 0) continue
    stage = { words: [], redirected: false }
    if (pipe) pipelines.at(-1)!.push(stage)
    else pipelines.push([stage])
  }
  return pipelines.filter((pipeline) => pipeline[0]!.words.length > 0)
}

function withoutHereDocuments(command: string): string {
  const kept: string[] = []
  let terminator: string | undefined
  for (const line of command.split(/\r?\n/)) {
    if (terminator === undefined) {
      kept.push(line)
      terminator = HERE_DOCUMENT.exec(line)?.[1]
    } else if (line.trim() === terminator) terminator = undefined
  }
  return kept.join('\n')
}
