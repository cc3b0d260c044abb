import { addText, type Group, Parser, spell, type Stage, type Word } from './parser.ts'

const keyword = (words: string): RegExp => new RegExp(`(${words})(?![^\\s;&|()<>])`, 'y')

/** Keywords that only stand before a command. */
const LEAD_IN = keyword('do|then|else|elif|!')
const COMPOUND = keyword(String.raw`for|while|until|if|case|\{`)
const DONE = keyword('done')
const CLOSERS: Record<string, RegExp> = { if: keyword('fi'), case: keyword('esac'), '{': keyword(String.raw`\}`) }
const FUNCTION = /function +([\w-]+)(?: *\(\))?\s*|([\w-]+) *\(\)\s*/y
const ASSIGNMENT = /(?:(?:export|local|readonly) +)?([A-Za-z_]\w*)(\+?)=/y
const LOOP_VARIABLE = / *(\w+) +in\b/y
const REDIRECTION = /(\d{0,2}|&)(>&[\d-]|<<<|<<-?|>>?\|?&?|<&?)(?!\()/y
const VARIABLE = /\$(?:(\w+|[?@*#$!])|\{(\w+)\})/y
const BARE = /[^\s;&|()<>'"\\$`]+/y
const QUOTED = /[^"\\$`]+|\\(?![$`"\\\n])/y
const ESCAPE = /\\(?:\n|([^]?))/y
const TO_TERMINAL = /^\/dev\/(?:stdout|stderr|tty)$/

export class BashParser extends Parser {
  protected readonly blank: RegExp = /[^\S\n]+|\\\n|#[^\n]*/y
  protected readonly pipe: RegExp = /\|&|\|(?!\|)/y
  /** The here-documents that begin after this line. */
  readonly #documents: { stage: Stage; terminator: string }[] = []
  #isInBackticks = false

  protected opening(stage: Stage): void {
    while (this.take(LEAD_IN)) this.skipBlanks()
    const [, name, bareName] = this.take(FUNCTION) ?? []
    stage.defines = name ?? bareName
    const compound = this.take(COMPOUND)?.[1]
    if (compound) stage.words.push([this.#compound(compound)])
    else if (this.take(/\(\(/y)) this.#skipArithmetic()
    else if (this.take(/\[\[\s/y)) this.takeUntil(']]')
    else if (this.take(/\(/y)) stage.words.push([this.group('{', /\)/y)])
    else this.#assignments(stage)
  }

  #compound(opener: string): Group {
    const closer = CLOSERS[opener]
    if (opener === 'case') this.#restOfStage()
    if (closer) return this.group('{', closer)
    // The head of `for f in a b` is read as if it assigned the list to `f`.
    const name = opener === 'for' ? this.take(LOOP_VARIABLE)?.[1] : undefined
    const list = name === undefined ? [] : this.#restOfStage().flatMap((word): Word => [{ kind: 'comma' }, ...word])
    const loop = this.group('loop', DONE)
    if (name !== undefined) loop.script.unshift([{ words: [list.slice(1)], source: '', assigns: { name, appends: false } }])
    return loop
  }

  #restOfStage(): Word[] {
    const words: Word[] = []
    for (let word = this.nextWord(); word.length > 0; word = this.nextWord()) words.push(word)
    return words
  }

  /** An assignment before a program holds for that program alone, and is dropped. */
  #assignments(stage: Stage): void {
    for (let match = this.take(ASSIGNMENT); match; match = this.take(ASSIGNMENT)) {
      if (this.take(/\(/y)) this.takeUntil(')')
      const value = this.word()
      this.skipBlanks()
      if (!this.take(/(?=[\n;|)]|&(?!>)|$)/y)) continue
      stage.assigns = { name: match[1]!, appends: match[2] !== '' }
      stage.words.push(value)
    }
  }

  protected redirection(stage: Stage): boolean {
    const [, stream, arrow] = this.take(REDIRECTION) ?? []
    if (arrow === undefined) return false
    if (/^>&./.test(arrow)) return true
    const target = this.nextWord()
    if (arrow === '<<<') stage.inputText = spell(target)
    else if (arrow.startsWith('<<')) this.#documents.push({ stage, terminator: spell(target) })
    else if (arrow.startsWith('<')) stage.inputFile = target
    else if (/^[1&]?$/.test(stream!)) stage.isRedirected = !TO_TERMINAL.test(spell(target))
    return true
  }

  protected override lineEnded(): void {
    for (const { stage, terminator } of this.#documents.splice(0)) {
      const start = this.at
      let end = start
      while (this.at < this.text.length && this.takeUntil('\n').trim() !== terminator) end = this.at
      stage.inputText = this.text.slice(start, end)
    }
  }

  protected piece(word: Word): boolean {
    const bare = this.take(BARE)
    if (bare) return addText(word, bare[0], false)
    if (this.take(/'/y)) return addText(word, this.takeUntil("'"), true)
    if (this.take(/\$'/y)) {
      for (let run; (run = this.take(/[^'\\]+|\\[^]?/y)); ) addText(word, run[0], true)
      this.takeUntil("'")
      return addText(word, '', true)
    }
    if (this.take(/"/y)) {
      addText(word, '', true)
      while (this.at < this.text.length && !this.take(/"/y)) {
        const quoted = this.take(QUOTED)
        if (quoted) addText(word, quoted[0], true)
        else if (!this.#expansion(word)) break
      }
      return true
    }
    if (!this.take(/[<>]\(/y)) return this.#expansion(word)
    word.push(this.group('(', /\)/y))
    return true
  }

  /** What begins with a backslash, a dollar or a backtick, which mean the same inside double quotes as outside. */
  #expansion(word: Word): boolean {
    const escaped = this.take(ESCAPE)
    if (escaped) return addText(word, escaped[1] ?? '', true)
    const variable = this.take(VARIABLE)
    if (variable) word.push({ kind: 'variable', name: variable[1] ?? variable[2]! })
    else if (this.take(/\$\(\(/y)) word.push({ kind: 'variable', name: `((${this.#skipArithmetic()}` })
    else if (this.take(/\$\(/y)) word.push(this.group('(', /\)/y))
    else if (this.take(/\$\{/y)) word.push({ kind: 'variable', name: `{${this.takeUntil('}')}}` })
    else if (this.take(/\$/y)) addText(word, '$', true)
    else if (this.#isInBackticks || !this.take(/`/y)) return false
    else {
      this.#isInBackticks = true
      word.push(this.group('(', /`/y))
      this.#isInBackticks = false
    }
    return true
  }

  /** Passes over the rest of `((…))`, in which `<<` and `>` are operators. */
  #skipArithmetic(): string {
    const start = this.at
    for (let open = 2, bracket; open > 0 && (bracket = this.take(/[^()]*([()]|$)/y)![1]); ) open += bracket === '(' ? 1 : -1
    return this.text.slice(start, this.at)
  }
}
