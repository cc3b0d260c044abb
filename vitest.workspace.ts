import type { TestProjectConfiguration } from 'vitest/config'
import { hostNamed, MIDDLE_HOST, NEWEST_HOST, OLDEST_HOST } from './e2e/harness/host.ts'

const HOSTS = process.env.DSH_HOST ? [process.env.DSH_HOST] : [OLDEST_HOST, MIDDLE_HOST, NEWEST_HOST]
const OLD_UI = 'e2e/ui/old-host.test.ts'
const AFTER_AN_UPGRADE = 'e2e/test/proxy/citations.test.ts'
/** What these test is the same on every host, so a run on several hosts has them on the newest only. */
const SAME_ON_EVERY_HOST = ['bundles', 'manual', 'funnel/{disk,load,runs}', 'proxy/{encoding,patterns,views}', 'shells/pairs'].map((name) => `e2e/test/${name}.test.ts`)

function project(kind: string, name: string, include: string, exclude: string[] = []): TestProjectConfiguration {
  const timeouts = { testTimeout: 240_000, hookTimeout: 240_000, expect: { poll: { timeout: 20_000 } } }
  const env = { DSH_HOST: name, DSH_E2E_FIRST_SETUP_ONLY: name === HOSTS.at(-1) ? '' : '1' }
  // Without isolation a worker keeps its DSH processes from one file to the next.
  return { test: { name: `${kind} ${name}`, include: [include], exclude, env, isolate: kind === 'ui', ...timeouts } }
}

/** This also fetches the host, once, so that the test files do not all try to at the same time. */
function projectsOn(name: string): TestProjectConfiguration[] {
  const isNew = hostNamed(name).since('0.2.0')
  // The web UI of this host's wheel does not load.
  if (name === MIDDLE_HOST) return [project('e2e', name, 'e2e/test/basics.test.ts')]
  if (isNew) return [project('e2e', name, 'e2e/test/**/*.test.ts'), project('ui', name, 'e2e/ui/*.test.ts', [OLD_UI])]
  return [project('e2e', name, 'e2e/test/**/*.test.ts', [AFTER_AN_UPGRADE, ...(HOSTS.length > 1 ? SAME_ON_EVERY_HOST : [])]), project('ui', name, OLD_UI)]
}

const projects: TestProjectConfiguration[] = [{ test: { name: 'unit', include: ['packages/*/test/**/*.test.ts'], isolate: false, testTimeout: 60_000 } }, ...HOSTS.flatMap(projectsOn)]

export default projects
