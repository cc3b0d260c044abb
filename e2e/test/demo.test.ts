import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { host, OLDEST_HOST, REPO, scratchFolder } from '../harness/index.ts'

function demo(...args) {
  const folder = scratchFolder('demo')
  const env = { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined, VITEST: undefined, INIT_CWD: folder, TMPDIR: folder }
  return execFileSync(process.execPath, [join(REPO, 'e2e/demo/main.ts'), ...args], { env, encoding: 'utf8' })
}

test('the demo shows both failures of its suite, and cites a line that the view left out', () => {
  const printed = demo()
  const view = printed.split('── With dsh-')[1]
  expect(printed).toContain(`DSH ${host.name} and its tools are real. The model is scripted`)
  for (const evidence of ["'2000-02-28'", "'2000-02-29'", '-3334', 'calendar.test.js:', 'fail 2', '[exit code: 1]']) expect(view).toContain(evidence)
  const [, text] = /omitted line back ──\n.*\n\{"citation":"\/.*\.log:\d+".*\n\d+:(.+)\n/.exec(printed)
  expect(view).not.toContain(text.trim())
})

// This does not depend on the host, so it runs only on the demo's default.
test.runIf(host.name === OLDEST_HOST)("the demo takes the user's own command", () => {
  expect(demo('echo a short answer')).toMatch(/sent 15 characters ──\na short answer\n[^]*passed whole/)
})
