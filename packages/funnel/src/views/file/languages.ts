// What each family of languages counts as a comment or a string. With those blanked out, brackets and indentation can be trusted.
import { SAMPLE_CHARS } from '../../text/text.ts'

export interface Language {
  extensions: RegExp
  /** Tells the language of a text that has no file name. */
  sign?: RegExp
  /** Matches a comment, in its first group, or a string. A lone backtick opens a JavaScript template. */
  tokens: RegExp
  /** Functions are declared without a keyword, as in `int size(void) {`. */
  isLikeC?: boolean
  /** It has keys, rules or elements where others have declarations. */
  isData?: boolean
}

/** Stands at the start of each further line of a string. */
export const IN_STRING = '\0'

const CONFLICT_MARK = /^(?:[<>|]{7} .*|={7}$)/
const SLASHES = /\/\/.*|\/\*[^]*?(?:\*\/|(?![^]))/
const HASH = /#(?<!\S#)(?!\[).*/
const DASHES = /--\[\[[^]*?(?:\]\]|(?![^]))|--.*/
/** Perl's documentation, and the block comments of Ruby and PowerShell. */
const BLOCK_COMMENT = /^=[a-z][^]*?(?:^=(?:cut|end)|(?![^]))|<#[^]*?(?:#>|(?![^]))/
const DIRECTIVE = /#(?<=^[ \t]*#)(?! *define)(?:.*\\\r?\n)*.*/
const MACRO_BODY = /[ \t(](?<=^[ \t]*# *define[ \t]+\w+.)(?:.*\\\r?\n)*.*/
const QUOTED = /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'|\\./
const OVER_LINES = /"[^"\\]*(?:\\[^][^"\\]*)*"/
const TRIPLE = /"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''/
const HERE_DOCUMENT = /<<(?<![\w<]<<)(?:[-~<] ?|(?=[A-Z'"\\])| (?<=\bcat\b.{0,80}))\\?['"]?(?<word>[A-Za-z_]\w*)[^]*?(?:^[ \t]*\k<word>\b|(?![^]))/
const REGEX = /\/(?<=(?:[(,=:[!&|?{;~>\n]|return|when)[ \t]{0,40}\/)(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,400}\//
const RAW = /R"(?<tag>\w{0,16})\([^]*?(?:\)\k<tag>"|(?![^]))|@"[^"]*(?:""[^"]*)*"/
const RUST = /\bb?r(?<marks>#*)"[^]*?(?:"\k<marks>|(?![^]))|'(?:[^'\\\n]|\\.[^'\n]{0,8})'/

function language(extensions: string, comments: RegExp[], strings: RegExp[], more: Partial<Language> = {}): Language {
  const anyOf = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|')
  return { extensions: new RegExp(`(?:^|[./\\\\])(?:${extensions})$`, 'i'), tokens: new RegExp(`(${anyOf([CONFLICT_MARK, ...comments])})|${anyOf(strings)}`, 'gm'), ...more }
}

const LANGUAGES: readonly Language[] = [
  language('py[ix]?', [/#.*/], [TRIPLE, QUOTED], { sign: /^[ \t]*def \w+\(.*:$/m }),
  language('go', [SLASHES], [QUOTED, /`[^`]*`/], { sign: /^func .*\{$/m }),
  language('rs', [SLASHES], [RUST, OVER_LINES], { sign: /^[ \t]*(?:pub )?fn \w+/m }),
  language('[ch](?:pp|xx)?|cc|hh|mm?|cu|cs|java|dart', [SLASHES, DIRECTIVE], [MACRO_BODY, RAW, TRIPLE, QUOTED], { sign: /^(?:#include |using System|import java)/m, isLikeC: true }),
  language('kts?|swift|scala|groovy|gradle|zig|proto|sol', [SLASHES], [TRIPLE, QUOTED]),
  language('php', [SLASHES, HASH], [HERE_DOCUMENT, OVER_LINES, /'[^'\\]*(?:\\[^][^'\\]*)*'|\?>[^]*?(?:<\?|(?![^]))/], { sign: /^<\?php/ }),
  language('(?:ba|z)?sh', [HASH], [HERE_DOCUMENT, /\\./, OVER_LINES, /'[^']*'/], { sign: /^#!.*sh\b/, isLikeC: true }),
  language('rb|p[lm]|exs?|psm?1|r|jl', [HASH, BLOCK_COMMENT], [HERE_DOCUMENT, TRIPLE, QUOTED, REGEX], { sign: /^[ \t]*(?:def [\w.]+|sub \w+ \{)/m }),
  language('sql|lua', [DASHES, SLASHES], [QUOTED]),
  language('ya?ml|s?css|less|html?|xml|tf|nix|mk|cmake|makefile|dockerfile', [/#(?<!\S#)(?: .*|$)/, /^[ \t]*\/\*[^]*?(?:\*\/|(?![^]))/], [QUOTED], { isData: true }),
  language('[cm]?[jt]sx?|vue|svelte|astro', [SLASHES], [QUOTED, REGEX, /`/], { isLikeC: true }),
]

export function languageNamedBy(path: string): Language | undefined {
  return LANGUAGES.find(({ extensions }) => extensions.test(path))
}

/** JavaScript's rules serve for a language that is not known. */
export function languageOf(path: string | undefined, text: string): Language {
  return languageNamedBy(path ?? '') ?? LANGUAGES.find(({ sign }) => sign?.test(text.slice(0, SAMPLE_CHARS))) ?? LANGUAGES.at(-1)!
}

/** The same lines without their comments, and with `""` for each string. */
export function codeOf(text: string, { tokens }: Language): string[] {
  let code = ''
  let done = (tokens.lastIndex = 0)
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0] === '`') tokens.lastIndex = templateEnd(text, tokens.lastIndex)
    const isComment = token[1] !== undefined
    const lineBreaks = text.slice(token.index, tokens.lastIndex).split('\n').length - 1
    code += text.slice(done, token.index) + (isComment ? '\n'.repeat(lineBreaks) : `""${`\n${IN_STRING}`.repeat(lineBreaks)}`)
    done = tokens.lastIndex
  }
  return (code + text.slice(done)).split('\n')
}

/** A template can hold code, and that code more templates. */
function templateEnd(text: string, from: number): number {
  const [inText, inCode] = [/\\[^]|`|\$\{/g, new RegExp(`${QUOTED.source}|${REGEX.source}|[\`{}]`, 'g')]
  const open = ['`']
  let at = from
  while (open.length > 0) {
    const marks = open.at(-1) === '`' ? inText : inCode
    marks.lastIndex = at
    const mark = marks.exec(text)?.[0]
    if (mark === undefined) return text.length
    at = marks.lastIndex
    if (mark === '}' || (mark === '`' && marks === inText)) open.pop()
    else if (mark === '`' || mark === '{' || mark === '${') open.push(mark)
  }
  return at
}
