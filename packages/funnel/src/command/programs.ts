// What programs are for, by their names and arguments. Those that print or search text are in readers.ts and search.ts.
import type { Call } from './call.ts'
import type { Purpose } from './types.ts'

const GOAL = '(?:test|build|compile|install|lint|check|typecheck)s?'

const anyOf = (programs: string): RegExp => new RegExp(`^(?:${programs.replaceAll(' ', '|')})(?: |$)`)

export const MOVES: RegExp = anyOf('cd pushd popd set-location push-location pop-location')
/** A script that runs inside the shell can move it, and a shell that ends is replaced by one in the first folder. */
export const MAY_MOVE: RegExp = anyOf(String.raw`source \. eval invoke-expression exit exec \S+\.ps1`)
export const SETS_STATUS: RegExp = anyOf('exit false throw')
/** These print a line or two at most, and change no file. */
export const HARMLESS: RegExp = anyOf(
  String.raw`pwd export set unset read break continue true : test \[ sleep which command where basename dirname realpath date chcp ` +
    'get-(?:location|date) test-path start-sleep measure-object out-null set-strictmode',
)
/** These print a line or two at most, too. */
export const QUIET: RegExp = anyOf(
  String.raw`source \. mkdir rmdir rm cp mv ln touch chmod kill wait trap clear cls \S*activate(?:\.ps1)? ` +
    String.raw`(?:set|add|clear|remove|copy|move|rename|stop)-\w+ new-(?:item|object) out-file export-csv import-module write-(?:progress|verbose|debug)`,
)

const ASKS_FOR_HELP = / (?:--help|--version|--fixtures|--collect-only|--list[\w-]*|--showConfig|[-/]\?)(?:[ =]|$)|^\S+ (?:help(?: |$)|-h$)|^(?:man|info|pydoc3?) /

/** The first row that matches a program and its arguments tells its purpose. */
const PURPOSES: readonly [Purpose, RegExp][] = [
  ['report', ASKS_FOR_HELP],
  ['report', /^get-childitem (?:.* )?(?:env|variable|alias|function|cert|hk\w\w):/i],
  ['listing', /^(?:ls|find|fd|fdfind|tree|du|dir|get-childitem|get-item|git ls-(?:files|tree)|rg (?:.* )?--files)(?: |$)/],
  ['read', /^(?:diff|fc|compare-object|git (?:diff|show|blame|cat-file))(?: |$)/],
  ['report', /^(?:git (?:log|status|branch|tag|shortlog|reflog|stash)|mvn dependency:tree)(?: |$)/],
  ['report', anyOf(String.raw`psql mysql sqlite3 duckdb ps env printenv df lsof ss netstat tasklist systeminfo ipconfig get-\w+`)],
  ['report', /^(?:npm|pnpm|yarn|pip3?|cargo|go|docker|kubectl|conda|gem|apt|dotnet|winget|choco) (?:ls|list|tree|why|view|info|show|freeze|outdated|audit|doc|get|describe)\b/],
  ['run', anyOf(String.raw`pytest py\.test unittest tox nox vitest jest mocha rspec phpunit ctest tsc eslint mypy ninja cmake msbuild invoke-(?:pester|build)`)],
  ['run', new RegExp(`^(?:n?make|mvnw?|gradlew?|bazel)(?: -\\S+| \\d+| clean)*(?:$| (?:all|package|verify|assemble|${GOAL})\\b)`)],
  ['run', /^(?:gcc|g\+\+|clang|javac|rustc|webpack|yarn$|node --test|(?:npm|pnpm|yarn|bun) (?:i|t|ci|add|update)\b|cargo (?:clippy|nextest)|go (?:vet|get))/],
  ['run', new RegExp(`^(?:npm|pnpm|yarn|bun|deno|pip3?|uv|poetry|conda|cargo|go|dotnet|apt|apt-get|docker|bundle|gem|composer|mix|swift|vite|next|playwright) (?:run |pip |compose |-\\S+ ){0,3}${GOAL}\\b`)],
]

/** Options that end a run at its first failures, leave out tests that passed before, or shuffle the tests. */
const STOPS_EARLY = new RegExp(
  String.raw`(?:^|[\s'"=])(?:-[lqsv]*x[lqsv]*|--?(?:exitfirst|f?max-?(?:fail(?:ures)?|errors)|ferror-limit|bail|(?:gtest_)?fail[-_]?fast|stop-on-\w+|` +
    String.raw`stepwise|sw|lf|last-failed|only-?failures|(?:\w{1,20}[._-])?(?:shuffle|random)[\w.-]{0,20})|--order(?:-by)?[= ]rand\w*|-p randomly)(?=[\s'"=]|$)`,
  'i',
)
/** These letters mean that to one runner each. */
const STOPS_THIS_RUNNER = /^(?:(?:mocha|jest) (?:.* )?-b|unittest (?:.* )?-v?f)\b/
/** To these, `-x` means something else. */
const RUNS_NO_TESTS = anyOf('(?:ba|z)?sh tar unzip curl git')

export function asksForHelp({ line }: Call): boolean {
  return ASKS_FOR_HELP.test(line)
}

export function purposeOf({ line }: Call): Purpose {
  return PURPOSES.find(([, pattern]) => pattern.test(line))?.[0] ?? 'other'
}

/** `source` is the stage as written, since options also come in variables such as `PYTEST_ADDOPTS`. */
export function mayStopEarly(source: string, line: string = ''): boolean {
  return !RUNS_NO_TESTS.test(line) && (STOPS_EARLY.test(source) || STOPS_EARLY.test(line) || STOPS_THIS_RUNNER.test(line))
}
