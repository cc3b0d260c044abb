import { beforeAll, describe, expect, test } from 'vitest'
import { bash, runDsh, scratchFolder } from '../../harness/index.ts'
import { JOBS } from './jobs.ts'
import { lacksPowerShell, POWERSHELL, POWERSHELL_ENV, pwsh } from './powershell.ts'
import { filesFor, MARK } from './project.ts'

// PowerShell repeats the names of its columns under each folder, and a gap over those hides nothing.
const GAP = /^\[… lines (?!.*: the same column names …\])/m

function newWorkspace() {
  const files = JOBS.flatMap(([, , command], job) => {
    const named = Object.entries(filesFor(job)).filter(([name]) => command.includes(name))
    return named.flatMap(([, make]) => Object.entries(make()).map(([path, text]) => [`${job}/${path}`, text]))
  })
  return scratchFolder('jobs', Object.fromEntries([...files, ...JOBS.map((_, job) => [`${job}/.keep`, ''])]))
}

const marksIn = (view) => [...new Set(view.match(MARK))].toSorted()
/** The notices differ in their paths. */
const rowsOf = (view) => view.split('\n').slice(1)

describe.skipIf(lacksPowerShell(`${JOBS.length} jobs that compare PowerShell with bash`))('a job gets the same view in bash and in PowerShell', () => {
  let inBash, inPwsh

  beforeAll(async () => {
    const run = async (calls, more) => (await runDsh({ plugins: ['funnel'], workspace: newWorkspace(), script: [calls], ...more })).results
    inBash = await run(JOBS.map(([, , command], job) => bash(command, { workdir: String(job) })))
    inPwsh = await run(JOBS.map(([, , , command], job) => pwsh(command, { workdir: String(job) })), { patch: POWERSHELL, env: POWERSHELL_ENV })
  })

  test.each(JOBS.map(([title, outcome], job) => [title, outcome, job]))('%s', (_, outcome, job) => {
    const views = [inBash[job], inPwsh[job]]
    if (outcome === 'whole') {
      // Each job prints more than a log may have, so that it passes only if its command is understood.
      expect(marksIn(views[0]).length).toBeGreaterThan(90)
      for (const view of views) expect(view).not.toMatch(GAP)
      expect(marksIn(views[1])).toEqual(marksIn(views[0]))
      return
    }
    for (const view of views) expect(view).toMatch(/^\[funnel: /)
    if (outcome === 'cut') expect(rowsOf(views[1])).toEqual(rowsOf(views[0]))
    else for (const view of views) expect(view).toMatch(outcome)
  })
})
