import type { TestProjectConfiguration } from 'vitest/config'

const projects: TestProjectConfiguration[] = [
  { test: { name: 'unit', include: ['packages/*/test/**/*.test.ts', 'bench/**/*.test.ts'], testTimeout: 60_000 } },
  {
    test: {
      name: 'e2e',
      include: ['e2e/test/**/*.test.ts'],
      globalSetup: 'e2e/harness/global-setup.ts',
      testTimeout: 240_000,
      hookTimeout: 240_000,
    },
  },
]

export default projects
