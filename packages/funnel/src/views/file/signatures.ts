// What the opening of a statement declares. All text here is code without its comments and strings.

/** What a statement stands in. A `group` is Go's `const (…)`, and a `block` is an object, a suite of tests, or an `if` outside any function. */
export type Scope = 'file' | 'type' | 'group' | 'block' | 'function'

export interface Signature {
  /** The statement's opening on one line, without its decorations, and its last line. */
  head: string
  last: string
  hasBody: boolean
  /** The line above may be its return type. */
  hasLeadIn: boolean
  scope: Scope
}

export interface Declared {
  /** Absent where its first line says more than any one word, as for a test. */
  name?: string
  label?: string
  /** The scope of the statements inside it. */
  inner: Scope
}

const NAME = String.raw`[\p{L}_$#][\p{L}\p{N}_$]*`
const PATH = String.raw`(?:${NAME}(?:\.|::))*${NAME}`
const GENERICS = '(?:<(?:=>|[^<>]|<(?:[^<>]|<[^<>]*>)*>)*(?<!=)>)'
const ARGUMENTS = String.raw`\((?:[^()]|\([^()]*\))*\)`
const MODIFIERS =
  String.raw`(?:(?:export|default|declare|pub(?:\([\w: ]+\))?|public|private|protected|internal|static|final|abstract|(?:non-)?sealed|open|override|partial|async|unsafe|` +
  'extern(?: "")?|inline|data|suspend|local|const|readonly|ref|case|enum|inner|operator|mutating|fileprivate|CREATE|OR REPLACE|UNIQUE|create|or replace) ){0,5}'
/** What stands before a name in C and its kin, as in `static const char *`. */
const TYPED = String.raw`(?!\?)(?:[\w[\].?*&:]+(?<!:) )*?[*&]*`

const pattern = (source: string): RegExp => new RegExp(`^(?:${source})`, 'u')
const FUNCTION = pattern(String.raw`${MODIFIERS}(?:defp?|defmacro|function(?: ?\*)?|(?:func|fn|fun|rpc)(?=.*[(<])|sub|macro_rules!|# ?define|FUNCTION|PROCEDURE)(?: |(?<=\*))(?:\([^)]*\) )?&?(?!func\(|= )((?:@?${NAME}[.:-]{1,2})*(?:${NAME}[?!=]?|[-+*/%<=>!~^&|@[\]]{1,3}))`)
const TYPE = pattern(String.raw`${MODIFIERS}(class|struct|enum|union|@?interface|trait|object|record|protocol|extension|namespace|(?:def)?module|mod|type|message|service|TABLE|VIEW|INDEX|table) (?!extends\b)(?:IF NOT EXISTS )?(${PATH})`)
const IMPLEMENTATION = pattern(String.raw`(?:unsafe )?impl ((?:.* for )?&?(?:\w+::)*(\w*)[^{]*?)(?: where\b.*| ?\{.*)?$`)
const VALUE = pattern(String.raw`${MODIFIERS}(?:(?:let|var|val) (?:mut )?(${NAME})|(?:const |static (?:mut )?)?(${PATH})\??(?::(?!:)[^=]*| [\w.]+(?<=^const .*)(?= =.*[^;]$))? ?(?:=(?![=~>])|<-))`)
const TYPED_VALUE = pattern(String.raw`${TYPED}(${PATH})(?: ?\[[^\]]*\])* ?=(?![=>])`)
const BARE_FUNCTION = pattern(String.raw`(${TYPED})((?:${NAME}(?:::|\.(?<= .*)))*(?:operator ?(?:\(\)|[^(]{1,40})(?=\()|~?${NAME}|\[[\w.]+\])) ?[(<]`)
const TYPE_ARGUMENTS = new RegExp(`(?<!operator<?) ?${GENERICS}`, 'g')
const HOLDS_FUNCTION = /^[^(]*?[=:] ?(?:async ?|use(?:Callback|Memo)\()*(?:function\b|\(.*\)(?:: .*)? =>|\w+ =>|\(\{?$)/
/** In C, `struct node *first(void)` and `struct node head = {` declare no type. */
const USES_TYPE = /^(?!.* extends )[^{:<]*[(=]/
const FUNCTION_POINTER = /^[^(]*\(\w* ?\* ?\(?(\w+)(?:\) ?)?\(/
const TEST = /^(?:RSpec\.)?(?:describe|it|test|context|suite|t\.Run)(?:\.\w+)*[( ]""/
const CONTROL = /^(?:if|else|elif|for|foreach|while|until|switch|case|catch|try|except|do|with|return|match|await|yield|new|throw|using|import|from|use|static_assert|(?:const|let|var)(?= [[{])|export import|export default(?= \w+\())(?![\w$]| =)/
/** Decorators, attributes, template parameters and macros, before a declaration on its line. */
export const DECORATIONS = new RegExp(
  String.raw`^(?:(?:@(?!interface)[\w.]+(?:${ARGUMENTS})?|#?\[\[?[A-Za-z][^\]]*\]\]?|template ?${GENERICS}|(?:__|\w*[A-Z]{3})\w*${ARGUMENTS}(?= [\w*].*\())(?: |$))+|(?<=^(?:class|struct) )[A-Z_]{4,} (?!final|extends|implements)(?=\w.*\{)`,
)

/** `isLikeC` says that the language puts a type, or nothing, where others have a keyword. */
export function declaredBy(given: Signature, isLikeC: boolean): Declared | undefined {
  const signature = given.head.includes('<') ? { ...given, head: given.head.replace(TYPE_ARGUMENTS, '').trimStart() } : given
  const { head, hasBody, scope } = signature
  if (scope === 'group') return { name: /^\w*/.exec(head)![0], inner: 'function' }
  // A field can be called `message` or `table`. And where Ruby's `class Cart` has no indented body, its end is not known.
  if (!hasBody && !/[({;="]|: /.test(head) && (scope === 'type' || !/^(?:type|var) /.test(head))) return undefined
  if (TEST.test(head)) return { inner: 'block' }
  const name = FUNCTION.exec(head)?.[1]
  if (name) return { name, inner: 'function' }
  if (scope === 'function' && !hasBody) return undefined
  const type = typeIn(signature, isLikeC)
  if (type || (CONTROL.test(head) && !(scope === 'type' && /^\w+\(/.test(head)))) return type
  const value = VALUE.exec(head) ?? (isLikeC && (TYPED_VALUE.exec(head) ?? (scope === 'block' && hasBody && /^([\w$]+):/.exec(head))))
  if (value && !head.includes('operator')) return valueNamed(value[1] ?? value[2]!, signature)
  return isLikeC && scope !== 'function' ? bareFunctionIn(signature) : undefined
}

function typeIn({ head, last }: Signature, isLikeC: boolean): Declared | undefined {
  if (head.startsWith('typedef ')) {
    const pointer = last.startsWith('}') ? null : FUNCTION_POINTER.exec(head)
    const name = (pointer ?? /(\w+)(?:\[.*\]|\(.*\))?\s*;$/.exec(last.slice(-200)))?.[1]
    return name ? { name, inner: 'function' } : undefined
  }
  const [, keyword, name] = TYPE.exec(head) ?? []
  const isMerelyUsed = isLikeC && /^(?:struct|enum|union|class)$/.test(keyword ?? '') && (!last.includes('}') || USES_TYPE.test(head))
  if (name && !isMerelyUsed) return { name, label: `${keyword} ${name}`, inner: /^(?:namespace|mod)$/.test(keyword!) ? 'file' : 'type' }
  const [, implemented, target] = IMPLEMENTATION.exec(head) ?? []
  return implemented ? { name: target, label: `impl ${implemented}`, inner: 'type' } : undefined
}

/** A value counts if it is a function, belongs to the file, or is a member that takes several lines. */
function valueNamed(name: string, { head, last, hasBody, scope }: Signature): Declared | undefined {
  if (HOLDS_FUNCTION.test(head) && (/=>|function/.test(head) || last.startsWith('}'))) return { name, inner: 'function' }
  const counts = scope === 'file' ? hasBody || !name.includes('.') : scope === 'type' && hasBody
  return counts && !/\b(?:require|import)\(/.test(head) ? { name, inner: / class\b/.test(head) ? 'type' : 'block' } : undefined
}

/** A call looks the same, but has no block at its end and no type before it. */
function bareFunctionIn({ head, last, hasBody, hasLeadIn, scope }: Signature): Declared | undefined {
  const [, typed, name] = BARE_FUNCTION.exec(head) ?? []
  const isDeclared = ((hasBody || head.includes('{')) && /\}[,;]?$/.test(last)) || (last.endsWith(';') && scope !== 'block' && (typed || hasLeadIn))
  if (!name || !isDeclared || /^(?:function|async|default|template)$/.test(name) || FUNCTION_POINTER.test(head)) return undefined
  // A macro such as `TEST(Parser, ReadsDates)` is known by its arguments.
  return { name: !typed && !hasLeadIn && /^[A-Z_\d]{4,}$/.test(name) ? undefined : name, inner: 'function' }
}
