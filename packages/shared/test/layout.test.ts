import { expect, test } from 'vitest'
import { isSamePath, isSpillOfWorkspace, workspaceFolderName } from '../src/layout.ts'

const spillMadeIn = (workspace) => `/home/.dsh-funnel/${workspaceFolderName(workspace)}/3fa2b1c9/7d41e0a2-50000-pwsh.log`

test.each([
  ['C:\\app', 'c:\\app', true],
  ['c:\\app', 'C:\\app', true],
  ['\\\\?\\d:\\app', '\\\\?\\D:\\app', true],
  ['C:\\app', 'D:\\app', false],
  ['/srv/App', '/srv/app', false],
])('%s and %s are one workspace: %s', (first, second, expected) => {
  expect(isSamePath(first, second)).toBe(expected)
  expect(isSpillOfWorkspace(spillMadeIn(first), second, second)).toBe(expected)
})

test('each spelling keeps the folder that earlier releases gave it', () => {
  expect(['C:\\app', 'c:\\app'].map(workspaceFolderName)).toEqual(['w95e54ff8', 'w0cc5f503'])
})
