// A plugin for the first launch in a DSH process. Once a launch has shut down and nothing is left to run, which is when the process
// would exit, it says so and waits. It then starts the host's command line anew, with other arguments, environment and folder.
import { writeSync } from 'node:fs'
import { pathToFileURL } from 'node:url'

export interface Launch {
  args: string[]
  cwd: string
  env: NodeJS.ProcessEnv
}

/** Ends a launch's part of stdout and stderr. Its exit code follows, and then a line break. */
export const END_OF_LAUNCH = '\0exit '

let launches = 1

function waitForLaunch(): void {
  for (const descriptor of [1, 2]) writeSync(descriptor, `${END_OF_LAUNCH}${process.exitCode ?? 0}\n`)
  process.once('message', launch)
}

async function launch({ args, cwd, env }: Launch): Promise<void> {
  for (const name of Object.keys(process.env)) delete process.env[name]
  Object.assign(process.env, env)
  process.chdir(cwd)
  process.argv.splice(2, Infinity, ...args)
  process.exitCode = undefined
  process.once('beforeExit', waitForLaunch)
  // The oldest host runs as soon as its entry is imported. The executable of a newer one calls `runCli`.
  const entry = process.argv[1]!.replace('runtime-bootstrap.mjs', 'node_modules/@deepseek-ai/dsh/lib/bin.js')
  const url = `${pathToFileURL(entry)}?launch=${++launches}`
  await (await import(url)).runCli?.()
}

export function apply(): void {
  // Each launch adds its own listeners for signals.
  process.setMaxListeners(0)
  process.once('beforeExit', waitForLaunch)
}
