import { PRUNED_MARK } from '@dsh-context/shared'
import { expect, test } from 'vitest'
import { lines, outputOf } from './curated.ts'
import { inFolder, informed, step } from './messages.ts'

const RUN = `${lines(8, (n) => `--- FAIL: TestShips${'abcdefgh'[n]} (0.00s)\n    ship_test.go:${n}: no route`)}FAIL\n`
const FAILED = `${RUN}[exit code: 1]`
const COMMAND = 'go test ./...'
const shell = (result, command = COMMAND, more = {}) => ({ name: 'bash', args: { command, description: 'Test', ...more }, result })
const persistent = (result, command = COMMAND) => ({ name: 'bash', args: { command }, result })
const move = { name: 'working_directory', args: { cd: 'b' }, result: '/b' }

async function isCompared(messages, now = {}) {
  const output = outputOf(RUN, { command: COMMAND, failed: true })
  return (await informed(messages.flat(), { output, closing: '\n[exit code: 1]', ...now })).previousFailures !== undefined
}

test.each([
  ['that failed', [step(shell(FAILED)), step(shell())]],
  ['with another timeout', [step(shell(FAILED, COMMAND, { timeoutMs: 9 })), step(shell())]],
  ['from before a move away and back', [inFolder('a'), step(shell(FAILED)), step(move), inFolder('b'), step(move), inFolder('a'), step(shell())]],
  ['in a persistent shell that has not moved', [step(persistent('', 'cd a')), step(persistent(FAILED)), step(persistent('', 'ls')), step(persistent())]],
  ['that names its own folder', [step(persistent(FAILED, `cd /a && ${COMMAND}`)), step(persistent('', 'cd b')), step(persistent(undefined, `cd /a && ${COMMAND}`))]],
])('a run is compared with an earlier one %s', async (_, messages) => {
  expect(await isCompared(messages)).toBe(true)
})

test.each([
  ['in another workdir', [step(shell(FAILED, COMMAND, { workdir: 'a' })), step(shell())]],
  ['in another folder', [inFolder('a'), step(shell(FAILED)), step(move), inFolder('b'), step(shell())]],
  ['before a move in the present step', [inFolder('a'), step(shell(FAILED)), step(move, shell())]],
  ['in the step of a move', [inFolder('a'), step(move, shell(FAILED)), inFolder('b'), step(move), inFolder('a'), step(shell())]],
  ['before a cd in a persistent shell', [step(persistent(FAILED)), step(persistent('', 'pushd b')), step(persistent())]],
  ['that moved its persistent shell itself', [step(persistent(FAILED, `cd a; ${COMMAND}`)), step(persistent(undefined, `cd a; ${COMMAND}`))]],
  ['before a reset of its shell', [step(persistent(FAILED)), step(persistent('x\nThe persistent bash shell was reset; so it goes.', 'sleep 999')), step(persistent())]],
  ['that was refused', [step({ ...shell('Error: denied'), isError: true }), step(shell())]],
  ['that was started in the background', [step(shell('started background job bash-1', COMMAND, { run_in_background: true })), step(shell())]],
  ['that the host cut', [step(shell(`${RUN}[output truncated; full output: /tmp/a]\n[stderr]\nx\n[exit code: 1]`)), step(shell())]],
  ['behind a later one that was pruned', [step(shell(FAILED)), step(shell(`a${PRUNED_MARK}b`)), step(shell())]],
  ['behind a later one that timed out', [step(shell(FAILED)), step(shell(`${RUN}[timed out after 9ms]`)), step(shell())]],
  ...['pytest --maxfail=5', 'pytest -xq', 'go test -failfast', 'npx mocha --bail', 'go test -shuffle=on', 'make test | tail -99'].map((command) => [
    `of ${command}`,
    [step(shell(FAILED, command)), step(shell(undefined, command))],
  ]),
])('a run is not compared with an earlier one %s', async (_, messages) => {
  expect(await isCompared(messages)).toBe(false)
})

test.each([
  '[timed out after 9ms]\n[killed by signal: SIGTERM]',
  '[timed out after 9ms]\nChecked by a guard.',
  '[exit code: 124]',
  '[exit code: 137]',
  '[Command timed out or OOM]',
  '[still running after 9ms; moved to background job bash-1]',
])('a run that ends in %j is compared on neither side', async (ending) => {
  expect(await isCompared([step(shell(RUN + ending)), step(shell())])).toBe(false)
  expect(await isCompared([step(shell(FAILED)), step(shell())], { closing: `\n${ending}` })).toBe(false)
})

test('a run whose beginning is lost is not compared', async () => {
  expect(await isCompared([step(shell(FAILED)), step(shell())], { loss: 'beginning' })).toBe(false)
})
