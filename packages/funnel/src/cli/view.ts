import { pipeline } from 'node:stream/promises'
import { newSpillFileName, type FullTextLocation, sessionFolderName } from '@dsh-context/shared'
import type { Config } from '../config.ts'
import { settingsFor } from '../settings.ts'
import type { Output } from '../views/types.ts'
import { adviceFor, isUtf8 } from '../host/advice.ts'
import { type SpillTarget, shorten } from '../shorten.ts'
import { dshHomeFromEnvironment, spillFoldersFor } from '../spill/folder.ts'
import { spillContent } from '../spill/source.ts'
import { SpillStore } from '../spill/store.ts'
import { explain } from './explain.ts'
import { readInput } from './input.ts'
import { type Subcommand, UsageError } from './subcommand.ts'
import { parseViewOptions, VIEW_HELP } from './view-options.ts'

export const view: Subcommand = { summary: 'print what a model would see of a file or of standard input', help: VIEW_HELP, run }

const NOT_UTF8 = "dsh-funnel: some of the text is not UTF-8, and cannot be read. Windows PowerShell's > writes UTF-16; use Set-Content -Encoding utf8."

class SpillError extends Error {}

async function run(args: string[]): Promise<void> {
  const options = parseViewOptions(args)
  const { config, file, command, dialect, failed } = options
  const limits = settingsFor(config)
  const text = await readInput(file)
  // A file's name says what it holds only where no command is said to have printed it.
  const output: Output = { text, command, dialect, failed, path: command === undefined && !failed ? file : undefined }
  if (text.length > limits.maxChars && !isUtf8(output)) console.error(NOT_UTF8)
  const framed = { output, resultChars: text.length, closing: '\n' }
  const target: SpillTarget = config.spill ? spillTarget(config, output) : { locations: [{ at: 'nowhere' }] }
  try {
    const { curation, text: shown } = await shorten(framed, limits, target)
    if (!curation && text.length > limits.maxChars) throw new UsageError("--max-chars leaves no room beside the notice and the spill's path; raise it, or add --no-spill")
    if (options.explain && curation) return await print([explain(curation, text.length, shown)])
    if (shown) return await print([shown])
  } catch (error) {
    if (!(error instanceof SpillError)) throw error
    console.error(`dsh-funnel: the text cannot be saved, so it passes whole (add --no-spill for a view): ${error.message}`)
  }
  await print((await spillContent(output)).pieces())
}

function print(pieces: Iterable<string> | AsyncIterable<string | Uint8Array>): Promise<void> {
  // Where standard output is a socket, as under DSH, ending it would silence the commands that follow.
  return pipeline(pieces, process.stdout, { end: false })
}

/** Each day's runs count as one session, so that retention can drop the old ones. */
function spillTarget(config: Config, output: Output): SpillTarget {
  const store = new SpillStore(spillFoldersFor(config.spillDir, dshHomeFromEnvironment(), process.cwd()))
  const session = sessionFolderName(`cli-${new Date().toISOString().slice(0, 10)}`)
  const name = newSpillFileName('view', output.text.length, session)
  const planned: FullTextLocation = { at: 'spill', path: store.pathFor(session, name), advice: adviceFor((tool) => tool === output.dialect, output, 'own folder') }
  return {
    locations: [planned],
    async save(content): Promise<FullTextLocation> {
      try {
        await store.save(session, name, content).finally(() => store.release())
        return planned
      } catch (error) {
        throw new SpillError((error as Error).message)
      }
    },
  }
}
