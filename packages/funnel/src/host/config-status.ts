// What funnel reports about its config: where output is saved, and which values cannot be used as they are.
import { existsSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { unusedNumber, type UnusedValue } from '@dsh-context/shared/config/status'
import type { OwnStatus } from '@dsh-context/shared/dsh/config-status'
import type { Config } from '../config.ts'
import { FIELDS } from '../fields.ts'
import { dshHomeFromEnvironment, spillFoldersFor } from '../spill/folder.ts'
import { type Services, workspaceOf } from './services.ts'

const THRESHOLDS = ['documentMaxChars', 'sourceMaxChars'] as const

export function configStatus(config: Config, services: Services): OwnStatus {
  const home = services('dshHomePath')?.() ?? dshHomeFromEnvironment()
  // A relative `spillDir` is another folder in each workspace.
  const workspaces = (services('sessions')?.list() ?? []).map((session) => workspaceOf(services, session).path)
  const rootIn = (workspace: string): string => spillFoldersFor(config.spillDir, home, workspace).root
  const isRelative = rootIn(home) !== rootIn(dirname(home))
  const roots = isRelative ? new Set(workspaces.map(rootIn)) : [rootIn(home)]
  const blocked = [...roots].flatMap((root) => fileInTheWayOf(root) ?? []).map((detail): UnusedValue => ({ key: 'spillDir', why: 'notAFolder', detail }))
  return { spillFolder: isRelative ? config.spillDir : rootIn(home), unused: [...unusedThresholds(config), ...blocked] }
}

function unusedThresholds(config: Config): UnusedValue[] {
  const overrides = (['tools', 'commands'] as const).flatMap((kind) => Object.entries(config[kind]).map(([glob, values]) => ({ prefix: `${kind}.${glob}.`, values })))
  return [{ prefix: '', values: config }, ...overrides].flatMap(({ prefix, values }) =>
    THRESHOLDS.flatMap((key) => unusedNumber(prefix + key, values[key], FIELDS[key], values.maxChars ?? config.maxChars)),
  )
}

/** A folder that does not exist yet will be made, unless a file stands where one of its parents should. */
function fileInTheWayOf(path: string): string | undefined {
  if (existsSync(path)) return statSync(path).isDirectory() ? undefined : path
  return dirname(path) === path ? undefined : fileInTheWayOf(dirname(path))
}
