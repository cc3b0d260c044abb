// How well logs and documents are told apart, on real shell results and CI logs. With --check, exits 1 below the targets.
import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { Config } from '../packages/funnel/src/config.ts'
import { settingsFor } from '../packages/funnel/src/settings.ts'
import { curate } from '../packages/funnel/src/views/index.ts'
import { textOf } from '../packages/funnel/src/text/text.ts'
import type { Output } from '../packages/funnel/src/views/types.ts'
import { readLabelled } from './support/labelled-logs.ts'

interface CommandRow {
  kind: string
  command: string
  exitCode: number
  output: string
}

const COMMANDS = new URL('../../shared/evidence/dev-commands.jsonl.gz', import.meta.url)
const limits = settingsFor(Config.parse({}))

function readCommands(): CommandRow[] {
  return gunzipSync(readFileSync(COMMANDS)).toString().trim().split('\n').map((line) => JSON.parse(line) as CommandRow)
}

function outputOf({ output, command, exitCode }: CommandRow): Output {
  return { text: textOf(output), command, failed: exitCode !== 0 }
}

const curated = (output: Output): ReturnType<typeof curate> => curate(output, limits, { resultChars: output.text.length, reservedChars: 0 })

async function passesWhole(output: Output): Promise<boolean> {
  return (await curated(output)).view === undefined
}

async function isLog(output: Output): Promise<boolean> {
  return (await curate(output, limits, { resultChars: 0, reservedChars: 0 })).kind === 'log'
}

async function report(label: string, outputs: Output[], test: (output: Output) => Promise<boolean>, target?: number): Promise<void> {
  const hits = (await Promise.all(outputs.map(test))).filter(Boolean).length
  const percent = (100 * hits) / outputs.length
  console.log(`${label.padEnd(56)}${`${hits} of ${outputs.length}`.padStart(11)}${percent.toFixed(1).padStart(7)}%${target ? `  (target ${target}%)` : ''}`)
  if (target && percent < target && process.argv.includes('--check')) process.exitCode = 1
}

const labelled = await readLabelled()
if (labelled) {
  const commands = readCommands()
  const documents = commands.filter(({ kind }) => kind !== 'test').map(outputOf)
  const failedTests = commands.filter(({ kind, exitCode }) => kind === 'test' && exitCode !== 0).map(outputOf)
  const logs = labelled.logs.map(({ log }) => ({ text: textOf(log) }))
  await report('Documents that pass whole', documents, passesWhole, 99)
  await report('  and are not respelt', documents, async (output) => (await curated(output)).respelt === undefined)
  await report('  by their text alone', documents.map(({ text }) => ({ text })), passesWhole)
  await report('Failed test runs taken for logs', failedTests, isLog, 100)
  await report('  by their text alone', failedTests.map(({ text }) => ({ text })), isLog)
  await report('Failed CI runs taken for logs, with no command', logs.map(({ text }) => ({ text, failed: true })), isLog, 100)
  await report('  by their text alone', logs, isLog)
}
