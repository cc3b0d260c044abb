// Runs one command through the real DSH, without and with the plugins, and prints what the model received.
import { readFileSync } from 'node:fs'
import { stripVTControlCharacters, styleText } from 'node:util'
import { formatCount } from '@dsh-context/shared/text'
import { bash, call, type Conversation, createHome, dshPlugin, gitUrl, host, linesInGap, type Reply, runDsh, scratchFolder, snapshotRepository, spillPathIn } from '../harness/index.ts'
import { copySample, SAMPLE_TESTS } from './sample.ts'

const COMMAND_TIMEOUT_MS = 600_000
const EXCERPT_CHARS = 500
const SEARCH_CHARS = 60

const ownCommand = process.argv.slice(process.argv[2] === '--' ? 3 : 2).join(' ')
const command = ownCommand || SAMPLE_TESTS
const workspace = ownCommand ? (process.env.INIT_CWD ?? process.cwd()) : copySample(scratchFolder('demo'))
const run = bash(command, { timeoutMs: COMMAND_TIMEOUT_MS })
// The script runs nothing but the command that was asked for, which may well write outside the workspace.
const options = { workspace, env: { DSH_PERMISSION_MODE: 'danger-full-access' }, timeoutMs: 2 * COMMAND_TIMEOUT_MS }

function section(title: string, body: string): void {
  console.log(`\n${styleText('bold', `── ${title} ──`)}\n${body}`)
}

function excerpt(text: string): string {
  if (text.length <= 4 * EXCERPT_CHARS) return text
  const skipped = styleText('dim', `(the demo skips ${formatCount(text.length - 2 * EXCERPT_CHARS)} characters that the model got)`)
  return `${text.slice(0, EXCERPT_CHARS)}\n${skipped}\n${text.slice(-EXCERPT_CHARS)}`
}

/** Searches for a line from the view's first gap. */
function searchForOmitted({ results: [view = ''] }: Conversation): Reply {
  const path = spillPathIn(view)
  const omitted = path && linesInGap(view, readFileSync(path, 'utf8').split('\n'))
  if (!omitted) return 'Nothing was left out.'
  const lines = omitted.map((line) => stripVTControlCharacters(line).trim()).filter(Boolean)
  const pattern = lines[Math.floor(lines.length / 2)]?.slice(0, SEARCH_CHARS).toWellFormed()
  return pattern ? call('context_grep', { pattern, path, literal: true, limit: 1 }) : 'Only blank lines were left out.'
}

console.log(`DSH ${host.name} and its tools are real. The model is scripted: it runs \`${command}\` in ${workspace}, once without the plugins and once with them, installed from a git URL.`)
const [stock = ''] = (await runDsh({ ...options, script: [run] })).results
section(`Stock DSH sent the model ${formatCount(stock.length)} characters`, excerpt(stock))

const home = createHome([])
const repository = snapshotRepository()
dshPlugin(home, 'headless', ['add', gitUrl('funnel', repository), gitUrl('context-proxy', repository)])
const [view = '', found] = (await runDsh({ ...options, home, script: [run, searchForOmitted] })).results
section(`With dsh-funnel it sent ${formatCount(view.length)} characters`, view)

if (found) section('With dsh-context-proxy the model got an omitted line back', found)
section('Result', `${formatCount(stock.length)} → ${formatCount(view.length)} characters${view === stock ? ': the output passed whole' : ''}`)
