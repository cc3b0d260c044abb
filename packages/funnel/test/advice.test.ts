import { expect, test } from 'vitest'
import { adviceFor } from '../src/host/advice.ts'
import { lines, outputOf } from './curated.ts'

const log = lines(9000, (n) => `unit ${n}`)
const oneLine = JSON.stringify(log.split('\n'))

test.each([
  ['lines', ['bash', 'read', 'context_slice'], 'context_slice', log],
  ['lines', ['bash', 'read', 'grep'], 'read with offset and limit', log],
  ['lines', ['bash', 'str_replace_editor'], "sed -n 'A,Bp'", log],
  ['lines', ['grep', 'glob'], 'grep with this path', log],
  ['lines', ['web_search'], undefined, log],
  ['bytes that are no text', ['bash', 'read'], "sed -n 'A,Bp'", `\0${log}`],
  ['lines', ['ops_bash', 'grep'], "sed -n 'A,Bp'", log],
  ['lines', ['pwsh', 'str_replace_editor'], 'Get-Content -LiteralPath PATH -Encoding utf8 | Select-Object -Skip A -First N', log],
  ['one huge line', ['pwsh', 'read'], 'Get-Content -LiteralPath PATH -Encoding utf8 -Raw | ForEach-Object Substring A N', oneLine],
  ['one huge line', ['bash', 'read'], 'cut -c A-B', oneLine],
  ['a log inside JSON', ['bash', 'read'], 'read with offset and limit', JSON.stringify({ log })],
])('for %s, an agent with %j is told to use %s', (_, tools, advice, text) => {
  expect(adviceFor((tool) => tools.includes(tool), outputOf(text), 'own folder')).toBe(advice)
})
