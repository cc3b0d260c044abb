import { test } from 'vitest'
import { expectInManual } from '../../../../e2e/harness/manual.ts'
import { numbered, view, word } from './view.ts'

test('the manual shows the view of a run that passed', async () => {
  const table = ['Name          Stmts   Cover', 'src/cart.py      41    100%', 'src/tax.py       18     38%']
  expectInManual('passed-run', await view([...numbered(900, (n) => `test_${word(n)} ... ok`), ...table, '900 passed in 3s'], { failed: false }))
})

test('the manual shows a digest', async () => {
  const message = (n) => (n === 250 ? "TS2304: Cannot find name 'rate'." : "TS2532: Object is possibly 'undefined'.")
  expectInManual('digest', await view(numbered(300, (n) => `src/${n <= 200 ? 'cart' : 'tax'}.ts(${n},1): error ${message(n)}`)))
})
