// Whether the view of a report, a table, a dry run or a mass of failures holds what the command was run for. With --check, exits 1 below the target.
import { MAX_VIEW_CHARS, readAnswers, shortcomingOf } from './support/answers.ts'

const TARGET = 53

const rows = readAnswers()
if (rows) {
  let holding = 0
  for (const row of rows) {
    const shortcoming = await shortcomingOf(row)
    if (shortcoming) console.log(`${row.id} (${row.kind}) ${shortcoming}`)
    else holding++
  }
  console.log(`${holding} of ${rows.length} views hold their answer within ${MAX_VIEW_CHARS} characters (target ${TARGET}).`)
  if (holding < TARGET && process.argv.includes('--check')) process.exitCode = 1
}
