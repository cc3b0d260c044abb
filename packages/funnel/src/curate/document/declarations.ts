import type { Finder, Landmark } from './landmarks.ts'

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
const METHOD = /^(?:[\w<>[\],.?*&:~#]+ ){0,8}[*&~#]?[\w$:]+(?:<[^>]{0,80}>)?\((?:.*\)[^;=]{0,80}\{\}?|[^;]*\) ?(?::|throws|const).*[^;,])$|^(?:public|private|protected|internal) [^=]*\(/
const TEST = /^(?:describe|it|test|context)(?:\.\w+)?[( ]['"`]/
const KEY = /^(?:- )?"?[\w@./-]+"?:(?: [[{])?$/
const CONTROL = /^(?:if|else|elif|for|foreach|while|switch|catch|try|except|finally|do|with|return|match|await|new|throw|using|lock)\b(?! =|: \w)/
const NO_DECLARATION = /^(?:[\])}{*='"`]|\/[/*]|#(?!define)|--|;|@[\w.]+(?:\(|$)|<\/|(?:import|from|package|use|require|end|fi|done|esac|where)\b(?! =)|template ?<.*>$)/
const DECLARATION_SIGN = /[({[=:;<]/

const SIGNATURE_END = /^[^=]*\)(?: const| override| noexcept)*$/
const LINE_NUMBER = /^ {0,5}\d{1,7}\t/

/** Whatever starts in the first column is top-level, in any language; members are told by their keywords and braces. */
export function declarations(): Finder {
  let isInDocstring = false
  let unclaimed = ''
  return (raw) => {
    const line = raw.replace(LINE_NUMBER, '')
    const text = line.trimStart()
    const above = unclaimed
    const wasInDocstring = isInDocstring
    unclaimed = ''
    if (text === '' || CONTROL.test(text)) return undefined
    if (text.includes('"""') && text.split('"""').length % 2 === 0) isInDocstring = !isInDocstring
    // A brace on a line of its own shows that the line above was a signature.
    if (text === '{') return SIGNATURE_END.test(above) && line !== text ? { ...member(line, above), above: 1 } : undefined
    if (line === text) return topLevel(text, wasInDocstring)
    if (wasInDocstring) return undefined
    if ((/^[a-z]/.test(text) && BLOCK.test(text)) || TEST.test(text) || KEY.test(text) || METHOD.test(text)) return member(line, text)
    unclaimed = text
    return undefined
  }
}

function topLevel(text: string, isInDocstring: boolean): Landmark | undefined {
  // A stray quote must not hide the rest of the file, so a keyword counts even inside a docstring.
  if ((isInDocstring || NO_DECLARATION.test(text)) && !BLOCK.test(text) && !VALUE.test(text)) return undefined
  const name = nameIn(text)
  return name !== undefined || DECLARATION_SIGN.test(text) ? { rank: 0, text, name } : undefined
}

function member(line: string, text: string): Landmark {
  const indent = line.length - line.trimStart().length
  return { rank: indent <= (line.startsWith('\t') ? 1 : 4) ? 1 : 2, text: ` ${text}`, name: nameIn(text) }
}

/** Undefined where the line's beginning says more than any one word of it. */
function nameIn(text: string): string | undefined {
  if (TEST.test(text) || text.startsWith('typedef')) return undefined
  const declared = RETURNS_STRUCT.test(text) ? null : (BLOCK.exec(text) ?? VALUE.exec(text))
  return (declared ?? CALLABLE.exec(text))?.[1]
}
