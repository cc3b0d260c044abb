// From DSH 0.2, a command that outlives its timeout is moved to the background. Before that it was killed.
import { beforeAll, expect, test } from 'vitest'
import { bash, call, host, insertPlugin, scratchFolder } from '../../harness/index.ts'
import { FIXTURES, runSteps, spillOf } from './support.ts'

const units = (from, to) => `awk 'BEGIN { for (i = ${from}; i < ${to}; i++) print (i == 3000 ? "src/a.c:12: error: unknown type name foo" : "compiling unit " i " ok") }'`
const expectedLines = (count) => Array.from({ length: count }, (_, i) => (i === 3000 ? 'src/a.c:12: error: unknown type name foo' : `compiling unit ${i} ok`))
const jobIn = (view) => /moved to background job ([\w-]+)\]/.exec(view)[1]
/** It waits until the model lets it go on. */
const slow = (before, after = 'true') => bash(`${before}; until rm go 2>/dev/null; do sleep 0.1; done; ${after}`, { timeoutMs: 4000 })
const finish = { go: bash('touch go'), rest: ({ results }) => call('job_output', { job_id: jobIn(results.at(-2)), wait: true }) }

if (host.since('0.2.0')) {
  let got

  beforeAll(async () => {
    const bursts = [0, 1, 2, 3, 4, 5].map((n) => `${units(n * 10_000, (n + 1) * 10_000)}; sleep 0.2`).join('; ')
    const steps = {
      burst: slow(units(0, 60_000), `${units(60_000, 120_000)}; echo 'make: *** [all] Error 2' >&2; exit 2`),
      ...finish,
      stderr: slow(`echo 'src/b.c:1: error: no such header' >&2; sleep 0.3; ${bursts}`),
      go2: finish.go,
      rest2: finish.rest,
      hits: slow(`seq 1 3000 | sed 's,.*,src/f&.c:7:  call_needle(&);,'`),
      secret: slow(`echo "error: bad token SEC""RET-hunter2"; ${units(0, 60_000)}`),
    }
    ;({ got } = await runSteps(steps, { workspace: scratchFolder('workspace'), patch: [insertPlugin('guard', `${FIXTURES}/guard.mjs`)] }))
  })

  test('a command moved to the background shows its first error at once, and its spill has every line so far', () => {
    expect(got.burst).toMatch(/^\[funnel: kept \d+ of 60000 lines\. Full text: [^]*\nsrc\/a\.c:12: error: unknown type name foo\n/)
    expect(got.burst.length).toBeLessThanOrEqual(8000)
    expect(spillOf(got.burst) === `${expectedLines(60_000).join('\n')}\n`).toBe(true)
  })

  test('the later job_output holds the rest, and says how the command ended', () => {
    const saved = new Set(spillOf(got.rest).split('\n'))
    expect(expectedLines(120_000).slice(60_000).filter((line) => !saved.has(line))).toEqual([])
    expect(got.rest).toMatch(/\nmake: \*\*\* \[all\] Error 2\n\[status: completed, exit code: 2\]$/)
  })

  test("an early error on stderr is shown, though stdout has pushed it out of the host's memory", () => {
    expect(got.stderr).toContain('\nsrc/b.c:1: error: no such header\n')
    expect(spillOf(got.stderr) === `${expectedLines(60_000).join('\n')}\n[stderr]\nsrc/b.c:1: error: no such header\n`).toBe(true)
  })

  test("a view of search hits keeps the job's id", () => {
    expect(got.hits).toMatch(/^\[funnel: [^]*\n\[still running after 4000ms; moved to background job [\w-]+\]\nThe command keeps running .*$/)
  })

  test('a guard sees the recovered beginning', () => {
    expect(got.secret).toContain('\nerror: bad token [redacted]\n')
    expect(spillOf(got.secret)).not.toContain('SECRET-')
  })
} else {
  test('a command that is killed at its timeout shows its first error, and its spill has every line', async () => {
    const { got } = await runSteps({ killed: slow(units(0, 60_000)) })
    expect(got.killed).toMatch(/\nsrc\/a\.c:12: error: unknown type name foo\n[^]*\[timed out after 4000ms\]/)
    expect(spillOf(got.killed).startsWith(`${expectedLines(60_000).join('\n')}\n`)).toBe(true)
  })
}
