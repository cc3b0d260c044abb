import type { TestProjectConfiguration } from 'vitest/config'
import { hostNamed, MIDDLE_HOST, NEWEST_HOST, OLDEST_HOST } from './e2e/harness/host.ts'

const HOSTS = process.env.DSH_HOST ? [process.env.DSH_HOST] : [OLDEST_HOST, MIDDLE_HOST, NEWEST_HOST]
const OLD_UI = 'e2e/ui/old-host.test.ts'
const AFTER_AN_UPGRADE = 'e2e/test/proxy/citations.test.ts'

function project(kind: string, name: string, include: string, exclude: string[] = []): TestProjectConfiguration {
  return { test: { name: `${kind} ${name}`, include: [include], exclude, env: { DSH_HOST: name }, testTimeout: 240_000, hookTimeout: 240_000 } }
}

/** This also fetches the host, once, so that the test files do not all try to at the same time. */
function projectsOn(name: string): TestProjectConfiguration[] {
  const isNew = hostNamed(name).since('0.2.0')
  // The web UI of this host's wheel does not load.
  if (name === MIDDLE_HOST) return [project('e2e', name, 'e2e/test/basics.test.ts')]
  if (isNew) return [project('e2e', name, 'e2e/test/**/*.test.ts'), project('ui', name, 'e2e/ui/*.test.ts', [OLD_UI])]
  return [project('e2e', name, 'e2e/test/**/*.test.ts', [AFTER_AN_UPGRADE]), project('ui', name, OLD_UI)]
}

const projects: TestProjectConfiguration[] = [{ test: { name: 'unit', include: ['packages/*/test/**/*.test.ts'], testTimeout: 60_000 } }, ...HOSTS.flatMap(projectsOn)]

export default projects
