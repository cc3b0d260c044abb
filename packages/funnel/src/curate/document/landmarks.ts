import type { Layout } from '../kind/index.ts'

/** A line worth a place in an outline. Rank 0 is the top level; higher ranks come in as room allows. */
export interface Landmark {
  rank: number
  text: string
  /** Stands for `text` where room is short. */
  name?: string
  /** Lines back to where it really starts. */
  above?: number
}

/** Sees each line in order, and may remember those before. */
export type Finder = (line: string) => Landmark | undefined

export const RANKS = 3

const NAME = '[\\p{L}_$][\\p{L}\\p{N}_$]*'
const MODIFIER =
  '(?:export|default|declare|pub(?:\\([\\w ]+\\))?|public|private|protected|internal|static|final|abstract|sealed|open|override|partial|' +
  'async|unsafe|extern|inline|virtual|data|suspend|local|const|readonly|case|create|or replace|unique)'
const BLOCK_KEYWORD =
  '(?:def|defp|defmodule|class|function\\*?|func|fn|fun|sub|struct|enum|union|interface|trait|impl|object|record|protocol|extension|' +
  'namespace|module|mod|macro_rules!|message|service|table|view|index|procedure)'
const VALUE_KEYWORD = '(?:type|typedef|const|let|var|val|static|#define)'
const GENERICS_OR_RECEIVER = '(?:<[^>]{0,80}>)? (?:\\([^)]{0,80}\\) )?'

const BLOCK = new RegExp(`^(?:${MODIFIER} ){0,5}${BLOCK_KEYWORD}${GENERICS_OR_RECEIVER}(${NAME}(?:[.:]{1,2}${NAME})*)`, 'iu')
const VALUE = new RegExp(`^(?:${MODIFIER} ){0,5}${VALUE_KEYWORD} (${NAME})`, 'u')
const CALLABLE = new RegExp(`(?<![\\p{L}\\p{N}_$])(${NAME}) ?[(=]`, 'u')
const METHOD = /^(?:[\w<>[\],.?*&:~#]+ ){0,8}[*&~#]?[\w$:]+(?:<[^>]{0,80}>)?\((?:.*\)[^;=]{0,80}\{\}?|[^;]*\) ?(?::|throws|const).*[^;,])$|^(?:public|private|protected|internal) [^=]*\(/
const TEST = /^(?:describe|it|test|context)(?:\.\w+)?[( ]['"`]/
const KEY = /^(?:- )?"?[\w@./-]+"?:(?: [[{])?$/
const CONTROL = /^(?:if|else|elif|for|foreach|while|switch|catch|try|except|finally|do|with|return|match|await|new|throw|using|lock)\b/
const NO_DECLARATION = /^(?:[\])}{*'"`]|\/[/*]|#(?!define)|--|;|@[\w.]+(?:\(|$)|<\/|(?:import|from|package|use|require|end|fi|done|esac|where|template)\b)/
const DECLARATION_SIGN = /[({[=:;<]/

/** Whatever starts in the first column is top-level, in any language; members are told by their keywords and braces. */
function declarations(): Finder {
  let isInDocstring = false
  return (raw) => {
    const line = raw.replace(/^ {0,5}\d{1,7}\t/, '')
    const text = line.trimStart()
    const wasInDocstring = isInDocstring
    if (text.includes('"""') && text.split('"""').length % 2 === 0) isInDocstring = !isInDocstring
    const indent = line.length - text.length
    if (text === '' || CONTROL.test(text)) return undefined
    const blockName = BLOCK.exec(text)?.[1]
    // A stray quote must not hide the rest of the file, so a keyword counts even inside a docstring.
    if (indent === 0 && blockName === undefined && (wasInDocstring || NO_DECLARATION.test(text))) return undefined
    if (indent === 0) {
      const name = blockName ?? (text.startsWith('typedef') ? undefined : CALLABLE.exec(text)?.[1]) ?? VALUE.exec(text)?.[1]
      return name !== undefined || DECLARATION_SIGN.test(text) ? { rank: 0, text, name: TEST.test(text) ? undefined : name } : undefined
    }
    const isMember = (blockName !== undefined && /^[a-z]/.test(text) && !wasInDocstring) || TEST.test(text) || KEY.test(text) || METHOD.test(text)
    return isMember ? { rank: indent <= (line[0] === '\t' ? 1 : 4) ? 1 : 2, text: ` ${text}`, name: blockName ?? CALLABLE.exec(text)?.[1] } : undefined
  }
}

function diffParts(): Finder {
  let hasHeader = false
  return (line) => {
    if (line.startsWith('@@')) {
      hasHeader = false
      return { rank: 1, text: ` ${line}` }
    }
    if (line.startsWith('+++ ') && !hasHeader) return { rank: 0, text: line, above: 1 }
    if (line.startsWith('diff ')) hasHeader = true
    if (line.startsWith('diff --git ')) return { rank: 0, text: `diff ${line.slice(line.lastIndexOf(' b/') + ' b/'.length)}` }
    return /^(?:diff|commit|Only in) /.test(line) ? { rank: 0, text: line } : undefined
  }
}

const SECTION = /^(?:commit [0-9a-f]{7}|==> |[A-Z][A-Z ]{3,40}:?$|[A-Z][\w ]{2,40}:$|={2,} \S|[├└+`][─-][─┬-] )/
const PRETTY_KEY = /^( {1,8}|\t{1,2})"[^"]*": ?[[{]$/

function headings(): Finder {
  let isInFence = false
  let previous = ''
  return (line) => {
    const above = previous
    previous = line
    if (/^ {0,3}(?:```|~~~\w*$)/.test(line)) isInFence = !isInFence
    if (isInFence || line === '') return undefined
    const level = /^(#{1,6}) \S/.exec(line)?.[1]?.length ?? Number(/^\s*<h([1-6])\b/i.exec(line)?.[1] ?? 0)
    if (level > 0) return { rank: Math.min(RANKS - 1, Math.max(0, level - 2)), text: line }
    const isUnderline = /^(?:={4,}|-{4,}|~{4,})$/.test(line) && /^\p{L}/u.test(above) && line.length >= above.length - 2
    if (isUnderline) return { rank: line.startsWith('~') ? 1 : 0, text: above, above: 1 }
    const keyIndent = PRETTY_KEY.exec(line)?.[1]
    if (keyIndent) return { rank: keyIndent.length <= 2 ? 0 : keyIndent.length <= 4 ? 1 : 2, text: line.trimStart() }
    return SECTION.test(line) ? { rank: 1, text: line } : undefined
  }
}

export function finderFor(layout: Layout): Finder {
  if (layout === 'source') return declarations()
  return layout === 'diff' ? diffParts() : headings()
}
