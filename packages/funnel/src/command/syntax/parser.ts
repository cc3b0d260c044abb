// What the two shells' syntax has in common: a script is pipelines, a pipeline is stages, and a stage is words.
// No text is refused. A quote or bracket that is never closed runs to the end.

export interface Group {
  kind: 'group'
  /** `(` stands for every bracket whose output is a value, such as `$(…)`. `{` is a block, `[` an index and `@{` a hash table. */
  bracket: '(' | '{' | '[' | '@{' | 'loop'
  script: Script
  source: string
}

export type Piece =
  | { kind: 'text'; text: string; isQuoted: boolean }
  | { kind: 'variable'; name: string }
  /** PowerShell's `.Count`, `::Join` or `[IO.File]`, in lower case and without the punctuation. */
  | { kind: 'member'; name: string }
  /** It parts the items of a list. */
  | { kind: 'comma' }
  | Group

export type Word = Piece[]

export interface Stage {
  words: Word[]
  source: string
  /** The variable that takes the pipeline's output. Only a first stage has one. */
  assigns?: { name: string; appends: boolean }
  /** The function whose body is this stage's block. */
  defines?: string
  /** Its standard output goes to a file. */
  isRedirected?: boolean
  /** The file after `<`. */
  inputFile?: Word
  /** The text of its here-document. */
  inputText?: string
}

export type Pipeline = Stage[]
export type Script = Pipeline[]

/** The command is nested too deeply, or runs too many programs, to be worth reading. */
export class TooComplex extends Error {}

export const MAX_DEPTH = 40

const SEPARATOR = /&&|\|\||[^]/y

export abstract class Parser {
  protected readonly text: string
  protected at = 0
  #depth = 0

  /** Blanks, comments and line continuations. */
  protected abstract readonly blank: RegExp
  protected abstract readonly pipe: RegExp

  constructor(text: string) {
    this.text = text.replaceAll('\r\n', '\n')
  }

  /** Reads what only the start of a stage can hold, such as a keyword or an assignment. */
  protected abstract opening(stage: Stage): void
  /** Reads a redirection, if one comes next. */
  protected abstract redirection(stage: Stage): boolean
  /** Adds what comes next to `word`, unless the word ends here. */
  protected abstract piece(word: Word): boolean
  /** Called after each line break between two stages. */
  protected lineEnded(): void {}

  script(closer: RegExp = /$/y): Script {
    if (++this.#depth > MAX_DEPTH) throw new TooComplex()
    const script: Script = []
    let pipeline: Pipeline = []
    let isPiped = false
    while (this.skipBlanks() && !this.take(closer)) {
      const stage = this.#stage()
      if (stage.words.length > 0 || stage.assigns) {
        if (!isPiped) script.push((pipeline = []))
        pipeline.push(stage)
        isPiped = false
      }
      if (this.take(closer)) break
      if (this.take(this.pipe)) {
        isPiped = pipeline.length > 0
        continue
      }
      const separator = this.take(SEPARATOR)?.[0]
      if (separator === '\n') this.lineEnded()
      // A bracket that closes nothing ends a pattern of bash's `case`, which runs nothing.
      else if (separator === ')' && stage.words.length > 0) script.pop()
    }
    this.#depth--
    return script
  }

  #stage(): Stage {
    const start = this.at
    const stage: Stage = { words: [], source: '' }
    this.opening(stage)
    while (this.skipBlanks()) {
      if (this.redirection(stage)) continue
      const word = this.word()
      if (word.length === 0) break
      stage.words.push(word)
    }
    stage.source = this.text.slice(start, this.at)
    return stage
  }

  protected word(): Word {
    const word: Word = []
    while (this.at < this.text.length && this.piece(word));
    return word
  }

  protected nextWord(): Word {
    this.skipBlanks()
    return this.word()
  }

  protected group(bracket: Group['bracket'], closer: RegExp): Group {
    const start = this.at
    const script = this.script(closer)
    return { kind: 'group', bracket, script, source: this.text.slice(start, this.at) }
  }

  /** False at the end of the text. */
  protected skipBlanks(): boolean {
    while (this.take(this.blank));
    return this.at < this.text.length
  }

  /** `pattern` must be sticky. */
  protected take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at
    const match = pattern.exec(this.text) ?? undefined
    if (match) this.at = pattern.lastIndex
    return match
  }

  /** The text up to `closer`, which is passed over. */
  protected takeUntil(closer: string): string {
    const found = this.text.indexOf(closer, this.at)
    const taken = this.text.slice(this.at, found < 0 ? undefined : found)
    this.at = found < 0 ? this.text.length : found + closer.length
    return taken
  }
}

export function addText(word: Word, text: string, isQuoted: boolean): true {
  const last = word.at(-1)
  if (last?.kind === 'text' && last.isQuoted === isQuoted) last.text += text
  else word.push({ kind: 'text', text, isQuoted })
  return true
}

/** A word without its quotes. Variables stand as written, and `_` stands for anything else that is not text. */
export function spell(word: Word): string {
  return word.map((piece) => (piece.kind === 'text' ? piece.text : piece.kind === 'variable' ? `$${piece.name}` : piece.kind === 'comma' ? ',' : '_')).join('')
}

export function isGroup<Bracket extends Group['bracket']>(piece: Piece | undefined, ...brackets: Bracket[]): piece is Group & { bracket: Bracket } {
  return piece?.kind === 'group' && brackets.some((bracket) => bracket === piece.bracket)
}
