// What a file's name says of its content.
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
