import { addText, type Group, Parser, type Stage, type Word } from './parser.ts'

/** `$lines =`, `[int]$n +=`, and targets that are no plain variable, such as `$seen[$key] =` and `[Console]::OutputEncoding =`. */
const ASSIGNMENT = /(?=[$[])(?:\[[\w.[\]]{1,80}\] ?)?(?:\$([\w:]{1,80})|::)([.[,$\w][^\s=;|(){}]{0,80}?)? {0,40}([-+*/]?)=\s*/y
const FUNCTION = /function +([\w-]+)/iy
const REDIRECTION = /([\d*]?)>>?(&\d)?/y
const VARIABLE = /\$(?:((?:(?:env|script|global|using):)?\w+|\?)|\{([^{}\n]{1,200})\})/iy
const MEMBER = /(?:\.|::)([A-Za-z_]\w*)/y
const TYPE = /\[([A-Za-z][\w.]*)(?:\[[\w., ]*\])?\]/y
const OPENER = /[$@]?\(|@?\{/y
const COMMA = /[ \t]{0,40},\s*/y
const BARE = /[^\s;&|(){},'"`$>]+/y
const BARE_IN_INDEX = /[^\s;&|(){},'"`$>\]]+/y
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' }

export class PwshParser extends Parser {
  protected readonly blank: RegExp = /[^\S\n]+|`\n|<#[^]*?(?:#>|$)|#[^\n]*/y
  /** From PowerShell 7, a pipe may also open the next line. */
  protected readonly pipe: RegExp = /(?:\n[ \t]*)?\|(?!\|)/y
  /** In an index `]` ends a word. Elsewhere it is text, as in `app/[id]/page.tsx`. */
  #isInIndex = false

  protected opening(stage: Stage): void {
    // A function's parameters run nothing.
    if (this.take(/param\s{0,9}\(/iy)) this.#bracket('(', /\)[ \t]*/y)
    stage.defines = this.take(FUNCTION)?.[1]?.toLowerCase()
    for (let assignment; (assignment = this.take(ASSIGNMENT)); ) {
      const [, name = '', partOfIt, operator] = assignment
      stage.assigns ??= { name: name.toLowerCase(), appends: Boolean(operator || partOfIt) }
    }
    if (this.take(/&(?!&)|\.(?=\s)/y)) stage.words.push([{ kind: 'text', text: '&', isQuoted: false }])
  }

  protected redirection(stage: Stage): boolean {
    const [arrow, stream, otherStream] = this.take(REDIRECTION) ?? []
    if (arrow === undefined) return false
    if (otherStream) return true
    this.nextWord()
    stage.isRedirected ||= /^[1*]?$/.test(stream!)
    return true
  }

  protected piece(word: Word): boolean {
    if (this.#suffix(word) || this.#quoted(word)) return true
    const opener = this.take(OPENER)?.[0]
    if (opener) word.push(opener.endsWith('(') ? this.#bracket('(', /\)/y) : this.#bracket(opener as '{' | '@{', /\}/y))
    else if (this.take(COMMA)) word.push({ kind: 'comma' })
    else {
      const bare = this.take(this.#isInIndex ? BARE_IN_INDEX : BARE)
      return bare ? addText(word, bare[0], false) : !this.take(/(?=`\n)/y) && this.#expansion(word)
    }
    return true
  }

  /** A type at the start of a word, or a member or an index after a value. */
  #suffix(word: Word): boolean {
    const last = word.at(-1)
    const followsValue = last !== undefined && last.kind !== 'comma' && (last.kind !== 'text' || last.isQuoted)
    const name = (followsValue ? this.take(MEMBER) : last ? undefined : this.take(TYPE))?.[1]
    if (name) word.push({ kind: 'member', name: name.toLowerCase() })
    else if (followsValue && this.take(/\[/y)) word.push(this.#bracket('[', /\]/y))
    else return false
    return true
  }

  #bracket(bracket: Group['bracket'], closer: RegExp): Group {
    const wasInIndex = this.#isInIndex
    this.#isInIndex = bracket === '['
    const group = this.group(bracket, closer)
    this.#isInIndex = wasInIndex
    return group
  }

  #quoted(word: Word): boolean {
    const hereQuote = this.take(/@(['"])[ \t]*\n/y)?.[1]
    if (hereQuote) return addText(word, this.takeUntil(`\n${hereQuote}@`), true)
    if (this.take(/'/y)) {
      // Two quotes in a row stand for one.
      for (addText(word, this.takeUntil("'"), true); this.take(/'/y); ) addText(word, `'${this.takeUntil("'")}`, true)
      return true
    }
    if (!this.take(/"/y)) return false
    addText(word, '', true)
    while (this.at < this.text.length && !this.take(/"(?!")/y)) {
      const quoted = this.take(/[^"`$]+|""/y)?.[0]
      if (quoted) addText(word, quoted === '""' ? '"' : quoted, true)
      else if (this.take(/\$\(/y)) word.push(this.#bracket('(', /\)/y))
      else this.#expansion(word)
    }
    return true
  }

  #expansion(word: Word): boolean {
    const [, name, bracedName] = this.take(VARIABLE) ?? []
    const variable = (name ?? bracedName)?.toLowerCase()
    if (variable) {
      word.push({ kind: 'variable', name: variable === 'psitem' ? '_' : variable })
      return true
    }
    const [taken, escaped] = this.take(/\$|`([^]?)/y) ?? []
    return taken !== undefined && addText(word, escaped === undefined ? '$' : (ESCAPES[escaped] ?? escaped), true)
  }
}
