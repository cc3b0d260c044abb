import type { TestProjectConfiguration } from 'vitest/config'

const onRealHost = { globalSetup: 'e2e/harness/global-setup.ts', testTimeout: 240_000, hookTimeout: 240_000 }

const projects: TestProjectConfiguration[] = [
  { test: { name: 'unit', include: ['packages/*/test/**/*.test.ts'], testTimeout: 60_000 } },
  { test: { name: 'e2e', include: ['e2e/test/**/*.test.ts'], ...onRealHost } },
  { test: { name: 'ui', include: ['e2e/ui/*.test.ts'], ...onRealHost } },
]

export default projects
