// Finds where each statement of a program ends, in any language. Open brackets hold a statement together, and indentation corrects a miscount.
import { IN_STRING } from './languages.ts'

/** Lines `start` up to `end`, counted from 0. */
export interface LineSpan {
  start: number
  end: number
}

/** A line without its comments and strings. */
export interface CodeLine {
  text: string
  indent: number
  /** The brackets that it closes for earlier lines, and those that it leaves open. */
  closes: number
  opens: number
}

const TAB_WIDTH = 8
const LOOK_AHEAD_LINES = 40
const CLOSER = /^(?:[)\]}]|<\/|\/[imxo]*$|(?:end|fi|done|esac)\b(?! ?[=:(]))/
/** At a statement's own indentation, these go on with it. */
const GOES_ON = /^(?:[>|&.=?]|:(?!:)|(?:where|else|elif|elsif|except|finally|catch|rescue|ensure|when|throws|extends|implements|then|do)\b(?![(<]| = )|(?:private|protected)$)/
/** The end of a statement of one line. Ruby's `def run options = {}` is not one. */
const COMPLETE = /(?<!= \{)[;}]$/
/** The content of these blocks is often not indented. */
const NAMESPACE = /^(?:inline )?namespace\b|^extern ""/

export function codeLineOf(code: string): CodeLine {
  const line = { text: code.trim(), indent: 0, closes: 0, opens: 0 }
  let at = 0
  for (; code[at] === ' ' || code[at] === '\t'; at++) line.indent += code[at] === ' ' ? 1 : TAB_WIDTH
  if (code[0] === IN_STRING) line.indent = Infinity
  for (; at < code.length; at++) {
    const char = code[at]
    if (char === '(' || char === '[' || char === '{') line.opens++
    else if (char !== ')' && char !== ']' && char !== '}') continue
    else if (line.opens > 0) line.opens--
    else line.closes++
  }
  return line
}

/** The outermost statements among some lines. */
export function statementsIn(lines: readonly CodeLine[], { start, end }: LineSpan): LineSpan[] {
  const statements: LineSpan[] = []
  for (let at = start; at < end; at++) {
    const { text, indent } = lines[at]!
    // What is left of the enclosing statement's own syntax: `) {`, `else:` or `public:`.
    if (text === '' || indent === Infinity || text === '{' || CLOSER.test(text) || /^(?:public|private|protected)\b[\w ]*:$/.test(text)) continue
    if (NAMESPACE.test(text) && (lines.slice(at + 1, at + LOOK_AHEAD_LINES).find((line) => line.text.length > 1)?.indent ?? 0) <= indent) continue
    statements.push({ start: at, end: endOf(lines, at, end) })
    at = statements.at(-1)!.end - 1
  }
  return statements
}

/** The lines of a statement after its opening, which may run over several lines up to a brace. */
export function bodyOf(lines: readonly CodeLine[], { start, end }: LineSpan): LineSpan {
  const [first, last] = [lines[start]!, lines[end - 1]!]
  const opening = last.text.startsWith('}') && last.indent === first.indent ? lines.slice(start, Math.min(end, start + LOOK_AHEAD_LINES)).findIndex(({ text }) => text.endsWith('{')) : 0
  return { start: start + Math.max(0, opening) + 1, end }
}

function endOf(lines: readonly CodeLine[], start: number, limit: number): number {
  const first = lines[start]!
  let open = first.opens
  let last = start
  let hasBlock = false
  for (let at = start + 1; at < limit; at++) {
    const line = lines[at]!
    if (line.text === '') continue
    const above = lines[last]!
    hasBlock ||= open === 1 && above.text.endsWith('{') && above.indent === first.indent
    const isComplete = last === start ? COMPLETE.test(above.text.slice(-4)) : hasBlock && /^\};?$/.test(above.text)
    if (open === 0 && !above.text.endsWith('\\') && !goesOn(first, line, isComplete, above.indent > first.indent)) break
    // A closing bracket at the statement's own indentation closes all that was counted as open.
    const isClosing = line.indent === first.indent && CLOSER.test(line.text)
    open = (isClosing ? 0 : Math.max(0, open - line.closes)) + line.opens
    last = at
  }
  return last + 1
}

/** Whether a line belongs to the statement that `first` opens, though no bracket is open. */
function goesOn(first: CodeLine, { text, indent }: CodeLine, isComplete: boolean, followsBody: boolean): boolean {
  if (indent === Infinity || (text.startsWith('{') && !isComplete)) return true
  if (indent < first.indent || first.text.startsWith('#')) return false
  if (GOES_ON.test(text)) return true
  if (indent > first.indent) return !isComplete
  // In YAML, a key's list need not be indented.
  return CLOSER.test(text) ? followsBody || /^[a-z]/.test(text) : text.startsWith('- ') && /^\w.*:$/.test(first.text)
}
