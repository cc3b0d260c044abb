import type { Dialect } from './types.ts'

/** What only PowerShell has outside quotes: a cmdlet or an assignment; a filter, a variable or a range; a parameter or a path with backslashes. */
const PWSH_SIGNS = [
  /(?:^|[\n;|({]) {0,40}(?:(?:get|set|select|where|foreach|sort|format|out|write|invoke|test|new|remove|push|import|measure|convert(?:to|from))-[a-z]|(?:gc|gci|sls|sl) |\$\w{1,80} ?=[^=~])/i,
  /\| {0,40}(?:select|where|foreach|ft|fl|%|\?)(?![\w-])|\$env:|\$_\.|\$\w{1,80}\[\d{1,9}\.\.|\)\[-?\d{1,9}\.\./i,
  /(?:^|[\n;]) {0,40}(?:cat|type) [^\n;|]{0,400}-(?:tail|totalcount|raw)\b| \.\\\w|^[.&][\\ ]''|^\.\\/i,
]
const WINDOWS_FOLDER = /(?:^|[\n;]) {0,40}cd ['"]?[a-z]:\\/i

/** The shell that a command is written for, where its tool does not tell. */
export function dialectOf(command: string): Dialect {
  const unquoted = command.replace(/'[^']*'|"[^"]*"/g, "''")
  return WINDOWS_FOLDER.test(command) || PWSH_SIGNS.some((sign) => sign.test(unquoted)) ? 'pwsh' : 'bash'
}
