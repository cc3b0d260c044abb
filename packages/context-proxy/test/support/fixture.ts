import { onTestFinished } from 'vitest'
import { InProcessHost, type HostOptions } from './host.ts'

/** A host with one session, and that session's tools. */
export async function setUp(options?: HostOptions) {
  const host = await InProcessHost.start(options)
  onTestFinished(() => host.stop())
  const log = host.session()
  return {
    host,
    log,
    query: (args: object) => host.ask(log, 'context_query', args),
    slice: (args: object) => host.ask(log, 'context_slice', args),
    grep: (args: object) => host.ask(log, 'context_grep', args),
  }
}

export function texts({ matches, items }: { matches?: { text: string }[]; items?: { text: string }[] }): string[] {
  return (matches ?? items)!.map(({ text }) => text)
}

export function numbered(count: number, line: (number: number) => string): string[] {
  return Array.from({ length: count }, (_, index) => line(index + 1))
}
