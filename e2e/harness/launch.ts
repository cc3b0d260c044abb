// Starts DSH and waits for its end. Most of a start goes on loading the host's code, so the tests launch it many times in one process.
// Each launch still boots the whole host from its own home, config and arguments, and shuts it down.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { type Host, NEWEST_HOST, OLDEST_HOST } from './host.ts'
import { END_OF_LAUNCH, type Launch } from './launch-again.ts'
import { insertPlugin, patchFile } from './patch.ts'

export interface Ending {
  /** Null where a signal ended it. */
  exitCode: number | null
  stdout: string
  stderr: string
}

export interface ProcessOptions {
  timeoutMs: number
  /** A command that DSH is started through, such as `prlimit`. */
  wrapper?: string[]
  onSpawn?: (dsh: ChildProcess) => void
}

interface Kept {
  dsh: ChildProcess
  host: string
  /** A second launch with one of these homes would be no real restart, since its plugins' modules are loaded here. */
  homes: Set<string | undefined>
}

const MAX_IDLE = 4
/** A process never frees the plugins of its earlier launches. */
const MAX_LAUNCHES = 60
const idle: Kept[] = []

export async function launchAlone(host: Host, { args, cwd, env }: Launch, { timeoutMs, wrapper = [], onSpawn }: ProcessOptions): Promise<Ending> {
  const [command = '', ...rest] = [...wrapper, ...host.command, ...args]
  const dsh = spawn(command, rest, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'], timeout: timeoutMs })
  onSpawn?.(dsh)
  const [stdout, stderr] = await Promise.all([text(dsh.stdout), text(dsh.stderr), once(dsh, 'close')])
  return { exitCode: dsh.exitCode, stdout, stderr }
}

export async function launchShared(host: Host, launch: Launch, options: ProcessOptions): Promise<Ending> {
  if (![OLDEST_HOST, NEWEST_HOST].includes(host.name) || options.wrapper || options.onSpawn) return launchAlone(host, launch, options)
  const home = launch.env.DSH_HOME
  const at = idle.findLastIndex((each) => each.host === host.name && each.dsh.connected && !each.homes.has(home))
  const kept = at < 0 ? { dsh: start(host, launch), host: host.name, homes: new Set<string | undefined>() } : idle.splice(at, 1)[0]!
  const { dsh, homes } = kept
  // The host's file service takes its default folder when its code loads, so it has to be told the new one.
  if (at >= 0) dsh.send({ ...launch, args: ['--patch', patchFile([{ id: 'fs-sandbox', config: { cwd: launch.cwd } }]), ...launch.args] })
  homes.add(home)

  const timer = setTimeout(() => dsh.kill(), options.timeoutMs)
  const [out, err] = await Promise.all([untilEnd(dsh.stdout as Socket), untilEnd(dsh.stderr as Socket)])
  if (out.exitCode === undefined && dsh.exitCode === null && dsh.signalCode === null) await once(dsh, 'exit')
  clearTimeout(timer)

  if (out.exitCode === 0 && homes.size < MAX_LAUNCHES) idle.push(kept)
  else dsh.kill()
  if (idle.length > MAX_IDLE) idle.shift()!.dsh.kill()
  return { exitCode: out.exitCode ?? dsh.exitCode, stdout: out.text, stderr: err.text }
}

/** An idle process does not keep its parent alive, and ends with it. */
function start(host: Host, { args, cwd, env }: Launch): ChildProcess {
  const patch = patchFile([insertPlugin('launch-again', join(import.meta.dirname, 'launch-again.ts'))])
  const [command, ...rest] = [...host.command, '--patch', patch, ...args]
  const dsh = spawn(command, rest, { cwd, env, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] })
  for (const handle of [dsh, dsh.channel!, dsh.stdout as Socket, dsh.stderr as Socket]) handle.unref()
  return dsh
}

/** What one launch prints. It has no exit code where the process ended first. */
async function untilEnd(stream: Socket): Promise<{ text: string; exitCode?: number }> {
  let printed = ''
  for await (const chunk of stream.setEncoding('utf8').iterator({ destroyOnReturn: false })) {
    printed += chunk
    const [before = '', code] = printed.split(END_OF_LAUNCH)
    if (code?.endsWith('\n')) return { text: before, exitCode: Number(code) }
  }
  return { text: printed }
}
