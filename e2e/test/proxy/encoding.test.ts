import { parseNote } from '@dsh-context/shared/notes'
import { beforeAll, describe, expect, test } from 'vitest'
import { bash, pointerIn, scratchFolder } from '../../harness/index.ts'
import { lacksPowerShell, POWERSHELL, POWERSHELL_ENV, pwsh } from '../shells/powershell.ts'
import { ask, play, text } from './steps.ts'

const LINE = (n) => `unit ${n} of the nightly build: 错误`
const inGbk = (count) => Buffer.concat(Array.from({ length: count }, (_, n) => Buffer.concat([Buffer.from(LINE(n + 1).slice(0, -2)), Buffer.from('b4edcef30a', 'hex')])))
const SHELLS = [
  { name: 'bash', run: bash, options: {} },
  ...(lacksPowerShell("the context tools' advice in PowerShell") ? [] : [{ name: 'PowerShell', run: pwsh, options: { patch: POWERSHELL, env: POWERSHELL_ENV } }]),
]

describe.each(SHELLS)('output in GBK, with $name', ({ run, options }) => {
  let seen
  beforeAll(async () => {
    const workspace = scratchFolder('workspace', { short: inGbk(400), long: inGbk(9000) })
    const funnel = { id: 'dsh-funnel', config: { spillDir: scratchFolder("it's $saved") } }
    const plugins = ['funnel', 'context-proxy']
    ;({ seen } = await play({ ...options, plugins, workspace, patch: [...(options.patch ?? []), funnel] }, function* () {
      function* notesOn(file) {
        const path = pointerIn(yield* text(run(`/bin/cat ${file}; exit 1`)))
        const answers = [yield* ask('query', { text: '错误' }), yield* ask('grep', { pattern: '错误', path }), yield* ask('slice', { citation: `${path}:1-2` })]
        return answers.map(({ note }) => parseNote(note))
      }
      const [short, long] = [yield* notesOn('short'), yield* notesOn('long')]
      const commands = new Set(long.map((note) => note.find(({ kind }) => kind === 'decode').values[0]))
      return { short, long, decoded: yield [...commands].map((command) => run(command)) }
    }))
  })

  test('all three tools name the cause, and say to run it again where the host has lost its bytes', () => {
    expect([...seen.short, ...seen.long].map(([{ kind }]) => kind)).toEqual(Array(6).fill('notUtf8'))
    expect(seen.short.map(([, { kind }]) => kind)).toEqual(Array(3).fill('rerunAsUtf8'))
  })

  test('the advised command runs in that shell, and its lines pass whole', () => {
    expect(seen.decoded.map((result) => result.trimEnd().split(/\r?\n/))).toEqual([Array.from({ length: 200 }, (_, n) => LINE(n + 1))])
  })
})
