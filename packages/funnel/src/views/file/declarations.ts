// The declarations of a program, each with all of its lines.
import { yielder } from '@dsh-context/shared'
import { codeOf, type Language, languageOf } from './languages.ts'
import { type Declared, declaredBy, DECORATIONS, type Scope } from './signatures.ts'
import { bodyOf, type CodeLine, codeLineOf, type LineSpan, statementsIn } from './statements.ts'

/** A declaration, or the like in other text: a section under its heading, a commit, a hunk. It starts with the comments and decorators above it. */
export interface Part extends LineSpan {
  /** The line that names it. */
  head: number
  /** 0 for the outermost parts. */
  depth: number
  /** What the outline calls it. */
  label: string
  /** What code calls it. */
  name?: string
  /** It is no declaration or heading, but a line worth listing, such as an active setting. */
  isOneLine?: boolean
}

interface Program {
  lines: readonly string[]
  code: CodeLine[]
  language: Language
}

const MAX_NESTING = 10
/** A shorter function is not searched for functions inside it. */
const LONG_FUNCTION_LINES = 40
/** Patterns see no more of a statement than this, which bounds their cost. */
const HEAD_CHARS = 240
const HEAD_LINES = 10
/** A decorator, an attribute or a template's parameters, or else a return type on a line of its own. */
const DECORATOR = /^(?:@|#?\[[A-Za-z\\]|template ?<)/
const RETURN_TYPE = /^\w[\w<>[\],.?:*&() ]*(?<![^:]:|,)$/
/** What follows a test's title, or a macro's arguments. */
const BODY_OPENING = /,? (?:(?:async )?(?:\(.*\) =>|func(?:tion)? ?\(.*\)) \{|do|\{)$/

/** In the order of the file, each before its members. */
export async function declarationsIn(lines: readonly string[], path: string | undefined): Promise<Part[]> {
  const text = lines.join('\n')
  const language = languageOf(path, text)
  const program = { lines, language, code: codeOf(text, language).map(codeLineOf) }
  const yieldIfBusy = yielder()
  const parts: Part[] = []
  for (const part of partsIn(program, { start: 0, end: lines.length }, 'file', 0, 0)) {
    const above = parts.at(-1)
    // The signatures of an overloaded function belong to its body.
    if (above?.label === part.label && above.end === part.start && program.code[above.end - 1]!.text.includes(')')) above.end = part.end
    else if (parts.push(part) % 256 === 0) await yieldIfBusy()
  }
  return parts
}

function* partsIn(program: Program, span: LineSpan, scope: Scope, depth: number, nesting: number): Generator<Part> {
  const { lines, code, language } = program
  let leadIn: number | undefined
  for (const { start, end } of statementsIn(code, span)) {
    const [head, last, hasBody] = [headOf(program, start, end), code[end - 1]!.text, end - start > 1]
    const declared = language.isData ? blockOf(end - start, nesting) : declaredBy({ head, last, hasBody, hasLeadIn: leadIn !== undefined, scope }, language.isLikeC ?? false)
    if (declared) {
      const label = declared.label ?? declared.name ?? lines[start]!.slice(0, HEAD_CHARS).trim().replace(BODY_OPENING, '')
      yield { start: withComments(program, leadIn ?? start), end, head: start, depth, label, name: declared.name?.split(/[.:]/).at(-1) }
    }
    const inner = declared?.inner ?? scopeOpenedBy(head, scope)
    if (end - start > (inner === 'function' ? LONG_FUNCTION_LINES : 1) && nesting < MAX_NESTING) {
      yield* partsIn(program, bodyOf(code, { start, end }), inner, depth + Number(!!declared), nesting + 1)
    }
    const isReturnType = language.isLikeC && !hasBody && code[end]?.text !== '' && RETURN_TYPE.test(last)
    leadIn = !declared && (isReturnType || (DECORATOR.test(code[start]!.text) && !/[;}]$/.test(last))) ? (leadIn ?? start) : undefined
  }
}

/** A statement's opening as one line, without what decorates it. Where types come first, the name may stand on a later line. */
function headOf({ code, language }: Program, start: number, end: number): string {
  let head = code[start]!.text.slice(0, HEAD_CHARS)
  const limit = language.isLikeC || head.startsWith('impl') ? Math.min(end, start + HEAD_LINES) : start
  for (let at = start + 1; at < limit && /^\w[^({=]*$/.test(head); at++) {
    head += (head.endsWith('::') ? '' : ' ') + code[at]!.text.slice(0, HEAD_CHARS)
  }
  return head.replace(/\s{2,}|\t/g, ' ').replace(DECORATIONS, '')
}

/** In data, such as YAML or CSS, any outer statement of a few lines is a part. */
function blockOf(lineCount: number, nesting: number): Declared | undefined {
  return lineCount > 2 && nesting < 3 ? { inner: 'block' } : undefined
}

/** For a statement that declares nothing. Lists of imports and parameters count as functions, so that their lines are not taken for declarations. */
function scopeOpenedBy(head: string, outer: Scope): Scope {
  if (outer === 'function' || (outer === 'type' && /[(<]/.test(head) && !/ do\b|\{$/.test(head)) || /^(?:import|export (?:type )?\{)/.test(head)) return 'function'
  return /^(?:const|var|type) \($/.test(head) ? 'group' : /^(?:extern|namespace)\b/.test(head) ? 'file' : /\bclass\b/.test(head) ? 'type' : 'block'
}

function withComments({ lines, code }: Program, start: number): number {
  let first = start
  while (first > 0 && code[first - 1]!.text === '' && lines[first - 1]!.trim() !== '') first--
  return first
}
