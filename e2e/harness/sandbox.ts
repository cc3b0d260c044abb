import { spawnSync } from 'node:child_process'
import type { Host } from './host.ts'

const HAS_BUBBLEWRAP = process.platform !== 'linux' || spawnSync('bwrap', ['--ro-bind', '/', '/', 'true']).status === 0

/** Why a host's shell can run in `danger-full-access` mode alone, if that is so. Give it to a test's `skip`. */
export function missingSandbox(host: Host): string | undefined {
  return HAS_BUBBLEWRAP || !host.since('0.1.5') ? undefined : `the sandbox of DSH ${host.name} needs bubblewrap`
}
