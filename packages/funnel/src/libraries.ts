// Few calls need these two, and loading them with the plugin would double funnel's share of the host's start.
// A config is checked synchronously, so `import()` will not do. The build puts each in a file of its own beside the bundle.
import { createRequire } from 'node:module'
import type picomatch from 'picomatch'
import type * as re2js from 're2js'

interface Libraries {
  picomatch: typeof picomatch
  re2js: typeof re2js
}

const require = createRequire(import.meta.url)

export function loadLibrary<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  return require(import.meta.url.endsWith('.ts') ? name : `./${name}.cjs`)
}
