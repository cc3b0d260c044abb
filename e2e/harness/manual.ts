// A view in the manual is a block that opens with ```text view=NAME. A test makes the real one and calls `expectInManual`.
import { ok } from 'node:assert'
import { globSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { escapeRegex } from '@dsh-context/shared/text'

const ROOT = resolve(import.meta.dirname, '../..')
/** On a row of its own, this stands for rows that the manual leaves out. */
const SKIPPED_ROWS = /^⋮\n/m

export function manualPages(): Map<string, string> {
  return new Map(globSync(['*.md', 'docs/*.md', 'packages/*/*.md'], { cwd: ROOT }).map((page) => [page, readFileSync(join(ROOT, page), 'utf8')]))
}

/** Without what differs from run to run: folders and the sizes that count them, ids, seqs and durations. */
function steady(text: string): string {
  return text
    .replace(/[^\s"]*\.dsh-funnel\/[^\s":]+\.log/g, 'SPILL')
    .replace(/session:[\w.-]+:\d+/g, 'CITATION')
    .replace(/a tool result of \d+ chars/g, 'STOCK SIZE')
    .replace(/"seq":\d+/g, 'SEQ')
    .replace(/\d+(?:\.\d+)? ?m?s\b|duration_ms:? [\d.]+/g, 'DURATION')
    .replace(/[ \t]+$/gm, '')
}

/**
 * Every block of that name must be `view`, but for rows that it marks as left out. `folder` stands there as /home/me/app.
 * `varies` matches what else differs from run to run in this view.
 */
export function expectInManual(name: string, view: string, folder?: string, varies: RegExp | string = ''): void {
  const blocks = [...manualPages().values()].flatMap((page) => [...page.matchAll(new RegExp(`^\`\`\`text view=${name}\\n([^]*?)^\`\`\`$`, 'gm'))])
  const shown = folder ? view.replaceAll(folder, '/home/me/app') : view
  ok(blocks.length > 0, `The manual has no view=${name}. It would be:\n${shown}`)
  for (const [, block = ''] of blocks) {
    const pieces = steady(block).replace(varies, '').split(SKIPPED_ROWS).map(escapeRegex)
    ok(new RegExp(`^${pieces.join('(?:.*\\n)+?')}$`).test(`${steady(shown).replace(varies, '').trimEnd()}\n`), `view=${name} in the manual is not what the code makes:\n${shown}`)
  }
}
