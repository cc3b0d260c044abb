import { beforeAll, expect, test } from 'vitest'
import { bash, scratchFolder } from '../../harness/index.ts'
import { runSteps } from './support.ts'

let got

beforeAll(async () => {
  const steps = {
    report: bash(`seq -f 'ok %g - adds up' 900; seq -f 'src/part%g.py   41   38%%' 3 7 900; echo '900 passed in 3s'`),
    masked: bash(`{ seq -f 'compiling unit %g' 900; echo 'fatal: no disk'; seq -f 'compiling unit %g' 900; exit 1; } | cat`),
    many: bash(`seq -f 'src/cart.ts(%g,1): error TS2532: Object is possibly undefined.' 300; exit 2`),
    returns: bash(`{ seq -f 'compiling unit %g' 400; echo 'lockfile is out of date'; seq -f 'compiling unit %g' 400; } | tr '\\n' '\\r'; exit 1`),
  }
  ;({ got } = await runSteps(steps, { workspace: scratchFolder('workspace') }))
})

test('a run that passed shows its whole report and none of its passing tests', () => {
  expect(got.report.match(/^src\/part/gm)).toHaveLength(129)
  expect(got.report).toContain('[… lines 1-900 …]')
})

test('a failure shows though a pipe hides the exit status', () => {
  expect(got.masked).toMatch(/^\[funnel:[^]*^fatal: no disk$/m)
})

test('diagnostics that do not all fit are counted, and the exit marker stays last', () => {
  expect(got.many).toMatch(/^\[funnel:.*\n» 300 errors in src\/cart\.ts\n» 300× TS2532 [^]*\[exit code: 2\]$/)
})

test('a log with bare carriage returns shows its failure, and does not count as kept', () => {
  expect(got.returns).toMatch(/^\[funnel: kept 0 of 1 line[^]*lockfile is out of date/)
})
