// Every sentence that the context tools put in an answer's `note`. The browser's cards load this too, to translate the facts and leave out the advice.

/** What happened. `{0}` and `{1}` stand for values. */
const FACTS = {
  noExactMatch: 'No exact match.',
  phraseInSpill: 'No exact match in events, but a spill has the phrase.',
  ranked: 'Ranked by words, best first.',
  weakerFollow: 'The rest are weaker.',
  absentWords: 'No match has: {0}.',
  outsideFilters: 'The text is there, but outside these filters.',
  onlyQuestions: 'These only ask about it.',
  oldestFirst: 'Oldest first.',
  hostMessagesLeftOut: 'Messages that the host sent in the role of the user are left out.',
  sessionsOutOfTime: 'Partial: {0} of {1} sessions were searched; time ran out.',
  sessionsUnreadable: 'Partial: {0} of {1} sessions were searched; the rest could not be read.',
  newestSessions: 'Covers the {0} newest of {1} sessions.',
  spillsOutOfTime: 'Only {0} of {1} spills were searched.',
  spillGone: 'Not searched: 1 spill file that is gone (expired or deleted).',
  spillsGone: 'Not searched: {0} spill files that are gone (expired or deleted).',
  guarded: 'Where another plugin changed a result, only what it let through was searched.',
  noSpills: 'No spill files: only the conversation was searched.',
  noRipgrep: 'Spill files were not searched, and the pattern was taken literally: {0}.',
  wholeFile: 'The whole file was searched, not only those lines.',
  invalidRegex: 'Searched literally: the pattern is not a valid regex ({0}).',
  barAsEither: 'Nothing matched with \\| as a literal bar, so it was read as |.',
  sourcesCutShort: 'A source with "more" has that many further matches on later pages.',
  unreadJob: 'A background job may have printed more.',
  notUtf8: 'Some output is not UTF-8 (GBK or UTF-16?), so only its ASCII can be read or matched: {0}.',
  recap: 'These are earlier messages that are no longer in view, word for word and oldest first. Later messages override them.',
  recapAppended: 'This recap was added after a compaction, and is not a new message from the user.',
  recapEmpty: 'No message of the user, written file or saved output is out of view.',
  recapMessagesFollow: '{0} later messages are on the next pages.',
  recapRestFollows: 'What is left out here is on the next pages.',
  recapIgnoredArguments: 'A recap takes no text or filters.',
}

/** What the model could do next. */
const ADVICE = {
  tryInstead: 'Try {0}.',
  addOrderBest: 'For events with similar words, add order "best".',
  addOrderNewest: 'For the latest, add order "newest".',
  addParent: 'For the session that started this one, add session "parent".',
  askRecap: 'For all that the user wrote before the compaction, call with recap true instead.',
  addWorkspace: 'For earlier sessions, add session "workspace".',
  searchAgain: 'Search again to cover more.',
  grepIsQuicker: 'For the others, context_grep is quicker.',
  searchTheFile: 'What a shortened file read left out is only in the file, so search that: {0}.',
  readJob: 'Call job_output first: {0}.',
  decode: 'To read it, run `{0}` with its real encoding and the lines that you want.',
  rerunAsUtf8: 'Its bytes were not kept, so run the command again with its output in UTF-8.',
  recapNextPage: 'To get them, call context_query with recap true and `next` as cursor.',
}

const SENTENCES = { ...FACTS, ...ADVICE }
const VALUE = /\{(\d)\}/g

export type FactKind = keyof typeof FACTS
export type NoteKind = keyof typeof SENTENCES

export interface NoteSentence {
  /** Absent for words that this version does not write, such as those of an earlier release. */
  kind?: NoteKind
  text: string
  values: string[]
  isAdvice: boolean
}

export function sentence(kind: NoteKind, ...values: (string | number)[]): string {
  return SENTENCES[kind].replace(VALUE, (_, index: string) => String(values[Number(index)]))
}

/** The sentences of a note, in order. */
export function parseNote(note: string): NoteSentence[] {
  const patterns = Object.entries(SENTENCES).map(([kind, text]) => ({ kind: kind as NoteKind, source: patternOf(text) }))
  // A value may hold a full stop, as a path does, so a sentence ends only before a capital, a number or the note's end.
  const ending = '(?= [A-Z\\d]|$)'
  const sentences: NoteSentence[] = []
  for (let rest = note.trim(); rest; rest = rest.slice(sentences.at(-1)!.text.length).trimStart()) {
    const known = patterns.flatMap(({ kind, source }) => {
      const [text, ...values] = new RegExp(`^${source}${ending}`).exec(rest) ?? []
      return text ? [{ kind, text, values, isAdvice: kind in ADVICE }] : []
    })
    sentences.push(known[0] ?? { text: new RegExp(`^[^]*?(?:\\.${ending}|$)`).exec(rest)![0], values: [], isAdvice: false })
  }
  return sentences
}

function patternOf(text: string): string {
  return text.replace(/[\\.*+?()[\]|]/g, '\\$&').replace(VALUE, '(.+?)')
}
