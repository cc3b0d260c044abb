import { expect, test } from 'vitest'
import { splitMarkers, wasShellReset } from '../src/dsh/markers.ts'

const RESET = 'The persistent pwsh shell was reset; the next pwsh call starts from the workspace.'

test.each([
  ['', false, true],
  ['\n[exit code: 2]', true, true],
  ['\n[Command finished with exit code 0]', false, true],
  ['\n[status: completed, exit code: 1]', true, true],
  ['\n[exit code: 124]', true, false],
  ['\n[timed out after 2000ms]\n[exit code: 1]', true, false],
  ['\n[sandbox: file access denied]\n[exit code: 1]', true, false],
  [`\n[shell exited: code 0]\n${RESET}`, false, false],
  ['\n[status: running]', undefined, false],
  ['\n[wait: stdin_read]\n[session: running]', undefined, false],
  ['\n[status: completed, wait: stdin_read]', undefined, false],
  ['\n[lines: 0-500 of 900]\n[output truncated]', undefined, false],
])('after %j, failed is %s and finished is %s', (closing, failed, finished) => {
  expect(splitMarkers(`output${closing}`)).toMatchObject({ closing, failed, finished })
  expect(wasShellReset(`${RESET}\noutput${closing}`)).toBe(closing.endsWith(RESET))
})
