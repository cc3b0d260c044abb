// Runs the benchmarks that are named on the command line, or all of them, each in a process of its own.
import { spawnSync } from 'node:child_process'
import { globSync } from 'node:fs'
import { basename, join } from 'node:path'

const BENCHMARKS = globSync('*.ts', { cwd: import.meta.dirname }).map((file) => basename(file, '.ts')).filter((name) => name !== 'main').toSorted()

const asked = process.argv.slice(2)
const unknown = asked.find((name) => !BENCHMARKS.includes(name))
if (unknown) {
  console.error(`No benchmark is called ${unknown}. Choose from: ${BENCHMARKS.join(', ')}.`)
  process.exit(2)
}
for (const name of asked.length > 0 ? asked : BENCHMARKS) {
  console.log(`\n== ${name} ==`)
  if (spawnSync(process.execPath, [join(import.meta.dirname, `${name}.ts`)], { stdio: 'inherit' }).status !== 0) process.exitCode = 1
}
