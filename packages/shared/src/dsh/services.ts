/** The part of a Cordis context that finds optional services. */
export interface ServiceSource {
  get(name: string): unknown
}

/**
 * Binds the shapes that a plugin expects of the host's optional services to their names.
 * Look a service up on each use: it can come and go while the host runs.
 */
export function serviceLookup<Services>(ctx: ServiceSource): Lookup<Services> {
  return (name) => (ctx.get(name) ?? undefined) as Services[typeof name] | undefined
}

export type Lookup<Services> = <Name extends keyof Services & string>(name: Name) => Services[Name] | undefined
