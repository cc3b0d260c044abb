import { expect, test } from 'vitest'
import { surfaceAt } from '../src/history/entry.ts'
import { History } from '../src/history/history.ts'

function historyOf(events) {
  const history = new History('id')
  for (const [seq, event] of events.entries()) history.append({ seq, time: 1, ...event })
  return history.entries.map((entry) => [entry.text, entry.tool, entry.role, surfaceAt(entry, Infinity)])
}

const flatResult = (text, surfaceOp) => ({ type: 'tool/result', surfaceOp, data: { message: { toolCallId: 'c', content: [{ type: 'text', text }] } } })

test('flat results and replacements by startSeq and endSeq are understood', () => {
  const call = { type: 'tool/call', data: { callId: 'c', name: 'bash', arguments: '{}' } }
  expect(historyOf([call, flatResult(' whole ', 'append'), flatResult('pruned', { op: 'replace', startSeq: 1, endSeq: 1 })])).toEqual([
    ['bash\n{}', 'bash', 'call', 'log-only'],
    [' whole ', 'bash', 'result', 'shadowed'],
    ['pruned', 'bash', 'relog', 'current'],
  ])
})

test('events of unknown type or shape have no text, and do not stop the rest', () => {
  const odd = [{ type: 'future/event', data: { content: 5 } }, { type: 'tool/result' }, { type: 'user/message', data: { content: null } }]
  expect(historyOf([...odd, flatResult('after', 'append')]).map(([text]) => text)).toEqual(['after'])
})
