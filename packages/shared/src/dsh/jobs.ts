// From 0.2 every command is a job, whose two streams share one ring in memory. Once a stream passes 64,000 bytes the host keeps
// all of it in a file. A shorter one has no file, and the other stream can push it out of the ring: that is where a build's errors go.

type Channel = 'stdout' | 'stderr'

export interface Jobs {
  get(id: string, owner?: string): { output: { spillPaths?: string[] } }
  readAt(id: string, from: number, owner?: string): { chunks: { text: string; channel?: string; gapBefore?: true }[]; next: number; lossy: boolean }
  /** Absent before 0.2. */
  events?: { subscribe(filter: { owners: 'all' }, listener: (event: JobEvent) => void): void }
}

type JobEvent = { type: 'output'; id: string; owner?: string } | { type: 'removed'; job: { id: string } }

/** A stream from its start: in the host's file, or as text. It has neither once the host has dropped its file, past 64 MiB. */
export interface WholeStream {
  file?: string
  text?: string
}

/** The host has a file for any stream that is longer. */
const MAX_COPY_CHARS = 64_000

/** This outlives one load of a plugin, as jobs do. */
const copies = new Map<string, { next: number } & Record<Channel, string | undefined>>()

/** The job of a `job_output` result, or of a command that outlived its timeout. */
export function jobIdOf(value: unknown): string | undefined {
  const { jobId, job } = (value ?? {}) as { jobId?: unknown; job?: { id?: unknown } }
  const id = jobId ?? job?.id
  return typeof id === 'string' ? id : undefined
}

/** Copies the short streams of every job, until the host forgets the job. */
export function followJobs(jobs: Jobs): void {
  jobs.events?.subscribe({ owners: 'all' }, (event) => {
    if (event.type === 'removed') copies.delete(event.job.id)
    if (event.type !== 'output') return
    const copy = copies.get(event.id) ?? { next: 0, stdout: '', stderr: '' }
    const { chunks, next, lossy } = jobs.readAt(event.id, copy.next, event.owner)
    if (lossy) copy.stdout = copy.stderr = undefined
    for (const { channel, text, gapBefore } of chunks) {
      if (channel !== 'stdout' && channel !== 'stderr') continue
      const before = copy[channel]
      copy[channel] = before === undefined || gapBefore || before.length + text.length > MAX_COPY_CHARS ? undefined : before + text
    }
    copies.set(event.id, { ...copy, next })
  })
}

/** Undefined on hosts before 0.2, whose jobs name their files only in their text. */
export function wholeStreamsOf(jobs: Jobs, id: string, owner: string): [stdout: WholeStream, stderr: WholeStream] | undefined {
  if (!jobs.events) return undefined
  const files = jobs.get(id, owner).output.spillPaths ?? []
  const whole = (channel: Channel): WholeStream => ({ file: files.find((file) => file.endsWith(`-${channel}.log`)), text: copies.get(id)?.[channel] })
  return [whole('stdout'), whole('stderr')]
}
