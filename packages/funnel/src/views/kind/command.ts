import { type Pipeline, pipelinesOf } from '../../text/shell.ts'

/** What a pipeline is for. `report` asks a program for information; `run` tests, builds or installs. */
export type Purpose = 'bounded' | 'read' | 'search' | 'listing' | 'report' | 'run' | 'other'

export interface Intent {
  /** One for each pipeline that prints anything to speak of. */
  purposes: Purpose[]
  /** The arguments of the programs that print files. */
  files: string[]
  /** It sets its own status, as `make >out || { cat out; exit 1; }` does. */
  setsStatus: boolean
  /** Some program of it searches, even if another then bounds the hits. */
  searches: boolean
  /** It asks for the last lines of something. */
  wantsEnd: boolean
}

const MAX_COMMAND_CHARS = 65_536
const MAX_STAGE_CHARS = 400
const MAX_SHELL_DEPTH = 3

const WRAPPER = /^(?:\w+=[^]*|sudo|env|time|timeout|nice|nohup|stdbuf|command|exec|xargs|npx|bunx|uvx|do|then|else|if|!|\{|\{\}|-.*|[\d.]+[smh]?)$/
const LAUNCHER = /^(?:(?:python[\d.]*|py) -m|(?:uv|poetry|pipenv|pdm|hatch) run|(?:bundle|npm|pnpm|yarn) (?:exec|dlx)) /
const SILENT = /^(?:cd|pushd|popd|pwd|export|set|unset|source|\.|echo|printf|true|false|exit|test|\[\[?|sleep|mkdir|touch|chmod|wc|which|for|done|fi|\})(?: |$)/
const FILTER = /^(?:cat|tee|nl|sort|uniq|cut|tr|column|col|less|more|awk|sed|grep -\w*v\w*|out-string)(?: |$)/i
const WANTS_END = /^tail(?! (?:-n ?)?\+)|--tail|^journalctl | -(?:last|tail)\b/i
const GOAL = '(?:test|build|compile|install|lint|check|typecheck)s?'

/** The first row that matches a program and its arguments tells its purpose. */
const PURPOSES: readonly [Purpose, RegExp][] = [
  ['run', /^tail (?:.* )?(?:-[a-z]*f|--follow)\b/i],
  ['bounded', /^(?:head|tail)(?: |$)|^sed (?:.* )?(?:-[a-z]*n\b|--quiet|\d+q\b)|^awk .*\bF?NR ?[<>=]/],
  ['bounded', /^(?:select|select-object|get-content|gc) (?:.* )?-(?:first|last|tail|head|totalcount)\b/i],
  ['bounded', / logs (?:.* )?(?:--tail[ =]|-n ?)\d|^journalctl (?:.* )?(?:-n ?|--lines[ =])\d/],
  ['report', / (?:--help|--version|--fixtures|--collect-only|--list[\w-]*|--showConfig)(?:[ =]|$)|^\S+ (?:help|-h$)|^(?:man|info|pydoc3?) /],
  ['search', /^(?:[efz]?grep|rg|ag|ack|git grep|select-string|findstr) /i],
  ['listing', /^(?:ls|find|fd|fdfind|tree|du|dir|get-childitem|gci|git ls-(?:files|tree))(?: |$)/i],
  ['read', /^(?:cat|zcat|bat|nl|less|more|sed|type|get-content|gc|jq|yq|diff|git (?:diff|show|blame|cat-file))(?: |$)/i],
  ['report', /^(?:git (?:log|status|branch|tag|shortlog|reflog|stash)|psql|mysql|sqlite3|duckdb|ps|printenv|mvn dependency:tree)(?: |$)/],
  ['report', /^(?:npm|pnpm|yarn|pip3?|cargo|go|docker|kubectl|conda|gem|apt) (?:ls|list|tree|why|view|info|show|freeze|outdated|audit|doc|get|describe)\b/],
  ['run', /^(?:pytest|py\.test|unittest|tox|nox|vitest|jest|mocha|rspec|phpunit|ctest|tsc|eslint|mypy|ninja|cmake)(?: |$)/],
  ['run', new RegExp(`^(?:make|mvnw?|gradlew?|bazel)(?: -\\S+| \\d+| clean)*(?:$| (?:all|package|verify|assemble|${GOAL})\\b)`)],
  ['run', /^(?:gcc|g\+\+|clang|javac|rustc|webpack|yarn$|node --test|(?:npm|pnpm|yarn|bun) (?:i|t|ci|add|update)\b|cargo (?:clippy|nextest)|go (?:vet|get))/],
  ['run', new RegExp(`^(?:npm|pnpm|yarn|bun|deno|pip3?|uv|poetry|conda|cargo|go|dotnet|apt|apt-get|docker|bundle|gem|composer|mix|swift|vite|next|playwright) (?:run |pip |compose |-\\S+ ){0,3}${GOAL}\\b`)],
]

export function intentOf(command: string): Intent {
  const intent: Intent = { purposes: [], files: [], setsStatus: false, searches: false, wantsEnd: false }
  for (const pipeline of expand(command.slice(0, MAX_COMMAND_CHARS), MAX_SHELL_DEPTH)) {
    const stages = pipeline.map(({ words }) => invocation(words))
    // Filters pass on what the stage before them printed.
    const printer = stages.findLast((stage) => !FILTER.test(stage) || purposeOf(stage) === 'bounded') ?? stages[0]!
    intent.setsStatus ||= /^(?:exit|false)(?: |$)/.test(printer)
    if (pipeline.at(-1)!.redirected || printer === '' || SILENT.test(printer)) continue
    intent.searches ||= stages.some((stage) => purposeOf(stage) === 'search')
    intent.wantsEnd = WANTS_END.test(printer)
    intent.purposes.push(purposeOf(printer))
    if (['read', 'bounded'].includes(purposeOf(stages[0]!))) intent.files.push(...pipeline[0]!.words.slice(1))
  }
  return intent
}

function purposeOf(stage: string): Purpose {
  return PURPOSES.find(([, pattern]) => pattern.test(stage))?.[0] ?? 'other'
}

/** Looks inside `bash -c '…'`. */
function expand(command: string, depth: number): Pipeline[] {
  return pipelinesOf(command).flatMap((pipeline) => {
    const { words } = pipeline[0]!
    const isShell = depth > 0 && pipeline.length === 1 && /^(?:ba|z|da)?sh -l?c /.test(invocation(words))
    return isShell ? expand(words.at(-1)!, depth - 1) : [pipeline]
  })
}

/** A stage as `program arguments`, without the program's folder and what merely starts it. */
function invocation(words: string[]): string {
  const start = words.findIndex((word) => !WRAPPER.test(word))
  if (start < 0) return ''
  const program = words[start]!.split(/[\\/]/).at(-1)!.replace(/\.(?:exe|cmd)$/i, '')
  const text = [program, ...words.slice(start + 1)].join(' ').slice(0, MAX_STAGE_CHARS)
  return text.replace(LAUNCHER, '').replace(/^git (?:(?:-[Cc] \S+|--no-pager) )+/, 'git ')
}

export type FileSort = 'source' | 'prose' | 'text' | 'log'

const SOURCE_EXTENSIONS =
  'c cc cpp cxx h hh hpp m mm cu cs java kt kts scala groovy gradle go rs swift zig dart js jsx mjs cjs ts tsx mts cts vue svelte astro ' +
  'py pyi pyx rb php pl pm lua r jl ex exs erl hs ml fs clj el sh bash zsh ps1 bat sql proto graphql tf cmake mk nix sol ' +
  'css scss less html htm xml yml yaml toml ini cfg conf cnf properties diff patch'

const SORTS: readonly [FileSort, RegExp][] = [
  ['source', new RegExp(`(?:\\.(?:${SOURCE_EXTENSIONS.replaceAll(' ', '|')})|(?:^|[\\\\/])(?:makefile|dockerfile|gemfile|rakefile))$`, 'i')],
  ['prose', /\.(?:md|mdx|markdown|rst|adoc|tex)$/i],
  ['text', /\.(?:csv|tsv|json|lock)$/i],
  ['log', /\.log(?:\.\d{1,3})?$/i],
]

/** What the files' names agree that they hold. Names that say nothing are ignored. */
export function sortOfFiles(paths: readonly string[]): FileSort | undefined {
  const sorts = new Set(paths.flatMap((path) => SORTS.find(([, pattern]) => pattern.test(path))?.[0] ?? []))
  if (sorts.has('log')) return sorts.size === 1 ? 'log' : undefined
  return sorts.has('source') ? 'source' : [...sorts][0]
}
