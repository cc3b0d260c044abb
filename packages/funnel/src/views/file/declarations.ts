import { LINE_NUMBER } from '../kind/sample.ts'
import type { Finder, Landmark } from './sections.ts'

const NAME = '[\\p{L}_$][\\p{L}\\p{N}_$]*'
const MODIFIER =
  '(?:export|default|declare|pub(?:\\([\\w ]+\\))?|public|private|protected|internal|static|final|abstract|sealed|open|override|partial|' +
  'async|unsafe|extern|inline|virtual|data|suspend|local|const|readonly|case|create|or replace|unique)'
const BLOCK_KEYWORD =
  '(?:def|defp|defmodule|class|function\\*?|func|fn|fun|sub|struct|enum|union|interface|trait|impl|object|record|protocol|extension|' +
  'namespace|module|mod|macro_rules!|message|service|table|view|index|procedure)'
const VALUE_KEYWORD = `(?:type|let|var|val|#define|(?:const|static)(?= ${NAME} ?[:=]))`
const GENERICS_OR_RECEIVER = '(?:<[^>]{0,80}>)? (?:\\([^)]{0,80}\\) )?'

const BLOCK = new RegExp(`^(?:${MODIFIER} ){0,5}${BLOCK_KEYWORD}${GENERICS_OR_RECEIVER}(${NAME}(?:[.:]{1,2}${NAME})*)`, 'iu')
const RETURNS_STRUCT = /^(?:static |const )*(?:struct|enum|union) \w+ \**\w+\(/
const VALUE = new RegExp(`^(?:${MODIFIER} ){0,5}${VALUE_KEYWORD} (${NAME})`, 'u')
const CALLABLE = new RegExp(`(?<![\\p{L}\\p{N}_$])(${NAME})(?:: [^=(]{1,80})? ?[(=]`, 'u')
const METHOD_OPENING = /^(?:[\w<>[\],.?*&:~#]+ ){0,8}[*&~#]?(?:operator[^\w(]{1,3}|[\w$:]+)(?:<[^>]{0,80}>)?\(/
const METHOD_ENDING = /(?:.*\)[^;=]{0,80}\{\}?|[^;]*\) ?(?::|throws|const).*[^;,])$/
const METHOD = new RegExp(`${METHOD_OPENING.source}${METHOD_ENDING.source}|^(?:public|private|protected|internal) [^=]*\\(`)
const TEST = /^(?:describe|it|test|context)(?:\.\w+)?[( ]['"`]/
const KEY = /^(?:- )?"?[\w@./-]+"?:(?: [[{])?$/
const CONTROL = /^(?:if|else|elif|for|foreach|while|switch|catch|try|except|finally|do|with|return|match|await|new|throw|using|lock)\b(?! =|: \w)/
const NO_DECLARATION = /^(?:[\])}{*='"`]|\/[/*]|#(?!define)|--|;|<{7}|\|{7}|>{7}|@[\w.]+(?:\(|$)|<\/|(?:import|from|package|use|require|end|fi|done|esac|where)\b(?! =)|template ?<.*>$)/
const DECLARATION_SIGN = /[({[=:;<]/

const SIGNATURE_END = /^[^=]*\)(?: const| override| noexcept)*$/
/** Perl's documentation and Ruby's block comments, which `=cut` and `=end` close. */
const DOCUMENTATION = /^=(?:pod|head\d|item|over|begin|(cut|end))\b/

/** An indented line, or several joined, that may be a member's signature. */
interface Candidate {
  /** Its first line, and that line's number. */
  line: string
  number: number
  /** Without the parameters, if they span lines. */
  text: string
}

/** Whatever starts in the first column is top-level, in any language; members are told by their keywords and braces. */
export function declarations(): Finder {
  const join = joiner()
  let isInDocstring = false
  let unclaimed: Candidate | undefined
  return (raw, number) => {
    const line = raw.replace(LINE_NUMBER, '')
    const text = line.trimStart()
    const above = unclaimed
    const wasInDocstring = isInDocstring
    const candidate = join({ line, number, text })
    unclaimed = undefined
    if (opensOrClosesText(text)) isInDocstring = !isInDocstring
    else if (isInDocstring && /\)[^()]*[{:]$/.test(text) && /^[a-z]/.test(line) && BLOCK.test(line)) isInDocstring = false
    if (text === '' || CONTROL.test(text)) return undefined
    const documentation = DOCUMENTATION.exec(line)
    if (documentation) isInDocstring = !documentation[1]
    // A brace on a line of its own shows that the line above was a signature.
    if (text === '{') return above && SIGNATURE_END.test(above.text) && line !== text ? member(above, number) : undefined
    if (line === text) return topLevel(text, wasInDocstring)
    if (wasInDocstring) return undefined
    if (isMember(candidate.text)) return member(candidate, number)
    unclaimed = candidate
    return undefined
  }
}

/** Python's triple quotes, Go's raw strings and JavaScript's templates can hold lines that start in the first column. */
function opensOrClosesText(text: string): boolean {
  const quote = text.includes('"""') ? '"""' : '`'
  return text.includes(quote) && text.split(quote).length % 2 === 0 && (quote !== '`' || !/^(?:\/[/*]|[#*])|['"\\]`|`['"]/.test(text))
}

/** Passes lines through, but for one that closes a list of parameters: for that it gives the whole signature. */
function joiner(): (candidate: Candidate) => Candidate {
  let open: Candidate | undefined
  let depth = 0
  return (candidate) => {
    const { line, text } = candidate
    const opened = text.split('(').length - text.split(')').length
    const opening = opened > 0 && line !== text && !CONTROL.test(text) && !isMember(text) ? METHOD_OPENING.exec(text)?.[0] : undefined
    if (opening) [open, depth] = [{ ...candidate, text: opening }, 0]
    depth += opened
    if (!open || depth > 0) return candidate
    const joined = { ...open, text: open.text + text.slice(text.lastIndexOf(')')) }
    open = undefined
    return joined
  }
}

function isMember(text: string): boolean {
  return (/^[a-z]/.test(text) && BLOCK.test(text)) || TEST.test(text) || KEY.test(text) || METHOD.test(text)
}

function topLevel(text: string, isInDocstring: boolean): Landmark | undefined {
  // A stray quote must not hide the rest of the file, so a keyword counts even inside a docstring.
  if ((isInDocstring || NO_DECLARATION.test(text)) && !BLOCK.test(text) && !VALUE.test(text)) return undefined
  const name = nameIn(text)
  return name !== undefined || DECLARATION_SIGN.test(text) ? { rank: 0, text, name } : undefined
}

function member({ line, number }: Candidate, numberNow: number): Landmark {
  const text = line.trimStart()
  const indent = line.length - text.length
  return { rank: indent <= (line.startsWith('\t') ? 1 : 4) ? 1 : 2, text: ` ${text}`, name: nameIn(text), above: numberNow - number, quotedAbove: numberNow - number }
}

/** Undefined where the line's beginning says more than any one word of it. */
function nameIn(text: string): string | undefined {
  if (TEST.test(text) || text.startsWith('typedef')) return undefined
  const declared = RETURNS_STRUCT.test(text) ? null : (BLOCK.exec(text) ?? VALUE.exec(text))
  return (declared ?? CALLABLE.exec(text))?.[1]
}

export const ANY_NAME = /[\p{L}_$][\p{L}\p{N}_$]{2,}/gu
/** `parseArgs` can only be a name. `parse` may be just a word. */
export const COMPOUND = /\p{Ll}\p{Lu}|\p{L}_\p{L}/u

export function namesIn(text: string): string[] {
  return text.match(ANY_NAME) ?? []
}
