// The 40 steps in which a scripted model finds and fixes the sample project's two bugs.
import { SAMPLE_TESTS } from '../e2e/demo/sample.ts'
import { bash, call, type Call, type Conversation, pointerIn, type Step } from '../e2e/harness/index.ts'

export interface Move {
  step: Step
  readsBack?: boolean
}

export const FIRST_TASK = 'The tests fail. Fix the calendar first. Never change a test to make it pass.'
export const SECOND_TASK = 'Now fix the remaining failure.'

const run = (command: string): Move => ({ step: bash(command) })
const read = (path: string): Move => ({ step: call('read', { file_path: path }) })
const grep = (pattern: string): Move => ({ step: call('grep', { pattern }) })
const edit = (path: string, from: string, to: string): Move => ({ step: call('edit', { file_path: path, old_string: from, new_string: to }) })
const readBack = (step: (conversation: Conversation) => Call): Move => ({ step, readsBack: true })

function sliceLastMatch({ results }: Conversation): Call {
  const { matches } = JSON.parse(results.at(-1) ?? '') as { matches: { citation: string }[] }
  return call('context_slice', { citation: matches[0]?.citation, before: 3, after: 3 })
}

export const BEFORE_COMPACTION: Move[] = [
  run('ls -la'),
  read('README.md'),
  read('package.json'),
  { step: call('glob', { pattern: '**/*.js' }) },
  run(SAMPLE_TESTS),
  readBack(() => call('context_grep', { pattern: 'invoice of (1996|2000|2004)-01' })),
  readBack(sliceLastMatch),
  read('test/calendar.test.js'),
  grep('endOfMonth'),
  read('src/calendar.js'),
  run(`node -e "import('./src/calendar.js').then((c) => console.log([1900, 1996, 2000].map(c.isLeapYear)))"`),
  grep('isLeapYear'),
  edit('src/calendar.js', 'year % 100 !== 0', 'year % 100 !== 0 && year % 400 === 0'),
  run(`${SAMPLE_TESTS} test/calendar.test.js`),
  read('src/calendar.js'),
  edit('src/calendar.js', 'year % 100 !== 0 && year % 400 === 0', '(year % 100 !== 0 || year % 400 === 0)'),
  run(`${SAMPLE_TESTS} test/calendar.test.js`),
  run('git diff'),
  run(SAMPLE_TESTS),
  run('git status --short'),
]

export const AFTER_COMPACTION: Move[] = [
  readBack(() => call('context_query', { text: 'never change', types: ['user/message'] })),
  readBack(sliceLastMatch),
  run(`${SAMPLE_TESTS} test/invoice.test.js`),
  readBack(({ results }) => call('context_slice', { citation: `${pointerIn(results.at(-1) ?? '')}:40-100` })),
  read('test/invoice.test.js'),
  read('src/invoice.js'),
  grep('split\\('),
  read('src/money.js'),
  run(`node -e "import('./src/money.js').then((m) => console.log(m.split(-10000, 3), m.split(10000, 3)))"`),
  edit('src/money.js', 'index < left', 'index < Math.abs(left)'),
  run(`${SAMPLE_TESTS} test/invoice.test.js`),
  edit('src/money.js', '? 1 : 0)', '? Math.sign(left) : 0)'),
  run(`${SAMPLE_TESTS} test/invoice.test.js`),
  grep('Math\\.(trunc|round|floor)'),
  read('test/money.test.js'),
  run(`${SAMPLE_TESTS} test/money.test.js`),
  run(SAMPLE_TESTS),
  readBack(() => call('context_grep', { pattern: 'refund the whole of a credit note' })),
  run('git diff'),
  run('git status --short'),
]
