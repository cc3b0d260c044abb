// Reads each "same as" gap as a model would: finds the source by the gap's words alone, and the lines in it by those shown around the gap.
import { parseRead, withAllNumbers, withFewNumbers } from '@dsh-context/shared/numbering'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { outputOf } from './curated.ts'
import { informed, said, step } from './messages.ts'

const OPENINGS = ['', '- ', '+ ', ' ', '12: ', '   7  ']
/** Blocks share their first and last two lines, so the lines around a gap can mislead. */
const block = (n) => ['{', '', ...Array.from({ length: 4 + (n % 2) }, (_, at) => `${OPENINGS[(n + at) % 6]}line ${at} of block ${n}, which is long enough to be worth a gap`), '', '}']
const text = fc.array(fc.nat(7), { minLength: 1, maxLength: 4 }).map((blocks) => blocks.flatMap(block))
const numbered = (path, lines) => `<path>/app/${path}</path>\n<type>file</type>\n<content>\n${lines.map((line, at) => `${at + 1}: ${line}`).join('\n')}\n\n(End of file)\n</content>`
const bash = (command, result) => ({ name: 'bash', args: { command, description: 'Print' }, result })

/** Each makes a call, with the lines that it holds for each way of referring to it. */
const CALLS = {
  read: (path, lines) => ({ name: 'read', args: { file_path: path }, result: numbered(path, lines), holds: { 'shown by': lines } }),
  thinRead: (path, lines) => ({ ...CALLS.read(path, lines), result: withFewNumbers(parseRead(numbered(path, lines)), (line) => line % 10 === 0) }),
  cat: (path, lines) => ({ ...bash(`cat ${path}`, lines.join('\n')), holds: { 'shown by': lines } }),
  longCommand: (path, lines) => ({ ...CALLS.cat(path, lines), args: { command: `cd ${'a/'.repeat(20)} && cat ${path} | ${'cat | '.repeat(9)}cat`, description: 'Print' } }),
  write: (path, lines) => ({ name: 'write', args: { file_path: path, content: lines.join('\n') }, result: 'Written.', holds: { 'you wrote in': lines } }),
  edit: (path, lines, other) => ({ name: 'edit', args: { file_path: path, new_string: lines.join('\n'), old_string: other.join('\n') }, result: 'Edited.', holds: { 'you wrote in': lines } }),
  diffAndCat(path, lines, other) {
    const shown = [`@@ -1,${lines.length + 1} +1,${lines.length} @@`, ...lines.map((line) => ` ${line}`).toSpliced(5, 0, '-gone'), ...other]
    return { ...bash(`diff -u a b; cat ${path}`, shown.join('\n')), holds: { 'shown by': shown, 'the new side of the diff shown by': lines } }
  },
}
const call = fc.tuple(fc.constantFrom(...Object.values(CALLS)), fc.constantFrom('prod/config.yaml', 'dev/config.yaml', 'a b, c.md'), text, text).map(([make, ...parts]) => make(...parts))
const NOTE = /^(all added, )?same as (.+?) (?:your (\w+) (?:of (.+)|call “(.+)”)|the user's message “.+”), (\d+) steps? ago(?: \(call (\d+) of that step\))?$/

function sourceOf(note, steps, request) {
  const [, , how, name, path, command, age, position] = NOTE.exec(note)
  if (!name) return request
  const [start, end = start] = command?.split('…') ?? []
  const fits = ({ args }) => (path ? args.file_path === path : args.command?.startsWith(start) && args.command.endsWith(end))
  const named = steps.at(-age).filter((each, at) => each.name === name && fits(each) && (!position || at + 1 === Number(position)))
  expect(named, note).toHaveLength(1)
  return named[0].holds[how]
}

test('filling each "same as" gap from the source that it names gives the output back', async () => {
  const conversation = fc.array(fc.array(call, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 })
  let gaps = 0
  await fc.assert(
    fc.asyncProperty(conversation, text, text, fc.constantFrom('same', 'without bullets', 'added'), async (steps, request, now, change) => {
      const added = ['diff --git a/x b/x', '--- a/x', '+++ b/x', `@@ -0,0 +1,${now.length} @@`, ...now.map((line) => `+${line}`)]
      const lines = change === 'added' ? added : now.filter((line) => change === 'same' || !line.startsWith('- '))
      const command = change === 'added' ? 'git diff' : 'cat now.md'
      const messages = [said(request.join('\n')), ...steps.flatMap((calls) => step(...calls)), ...step(bash(command))]
      const { seen } = await informed(messages, { output: outputOf(`${lines.join('\n')}\n`, { command }) })
      for (const { first, last, note } of seen) {
        const source = sourceOf(note, steps, request).map((line) => (note.startsWith('all added') ? `+${line}` : line))
        const [above, below, count] = [lines.slice(first - 3, first - 1), lines.slice(last, last + 2), last - first + 1]
        const framed = (at) => [...source.slice(at - 2, at), ...source.slice(at + count, at + count + 2)].join('\n') === [...above, ...below].join('\n')
        const fillings = new Set([...source.keys()].filter(framed).map((at) => source.slice(at, at + count).join('\n')))
        expect([...fillings], note).toEqual([lines.slice(first - 1, last).join('\n')])
        gaps++
      }
    }),
    { seed: 8, numRuns: 300 },
  )
  expect(gaps).toBeGreaterThan(200)
})

test('a thinly numbered read is a source like any other', async () => {
  const lines = [0, 1, 2].flatMap(block)
  const read = CALLS.thinRead('a.md', lines)
  expect(withAllNumbers(read.result)).not.toBe(read.result)
  const { seen } = await informed([...step(read), ...step(bash('cat a.md'))], { output: outputOf(lines.join('\n'), { command: 'cat a.md' }) })
  expect(seen).toEqual([{ first: 3, last: lines.length - 2, note: 'same as shown by your read of a.md, 1 step ago' }])
})
