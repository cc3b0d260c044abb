import type { TestProjectConfiguration } from 'vitest/config'
import { hostNamed, MIDDLE_HOST, NEWEST_HOST, OLDEST_HOST } from './e2e/harness/host.ts'

const HOSTS = process.env.DSH_HOST ? [process.env.DSH_HOST] : [OLDEST_HOST, MIDDLE_HOST, NEWEST_HOST]

function onHost(kind: string, name: string, include: string): TestProjectConfiguration {
  const test = { name: `${kind} ${name}`, include: [include], env: { DSH_HOST: name }, testTimeout: 240_000, hookTimeout: 240_000 }
  return { test: { ...test, globalSetup: 'e2e/harness/global-setup.ts' } }
}

// A host is fetched here, once, and not by every test file at the same time.
for (const name of HOSTS) hostNamed(name)

const projects: TestProjectConfiguration[] = [
  { test: { name: 'unit', include: ['packages/*/test/**/*.test.ts'], testTimeout: 60_000 } },
  ...HOSTS.map((name) => onHost('e2e', name, name === MIDDLE_HOST ? 'e2e/test/basics.test.ts' : 'e2e/test/**/*.test.ts')),
  // The web UI of the middle host's wheel does not load.
  ...HOSTS.filter((name) => name !== MIDDLE_HOST).map((name) => onHost('ui', name, 'e2e/ui/*.test.ts')),
]

export default projects
