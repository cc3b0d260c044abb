// Times work, and the longest that it holds the event loop.

export interface Timing {
  ms: number
  stallMs: number
  /** The same in the thread's own CPU time, which other programs on a busy machine do not add to. */
  stallCpuMs: number
}

export async function time(work: () => Promise<unknown>): Promise<Timing> {
  const timing: Timing = { ms: 0, stallMs: 0, stallCpuMs: 0 }
  let last = clocks()
  function tick(): void {
    const now = clocks()
    timing.ms += now.wall - last.wall
    timing.stallMs = Math.max(timing.stallMs, now.wall - last.wall)
    timing.stallCpuMs = Math.max(timing.stallCpuMs, now.cpu - last.cpu)
    last = now
  }
  const timer = setInterval(tick, 1)
  await work().finally(() => clearInterval(timer))
  tick()
  return timing
}

/** The median time, and the longest stall of any run. */
export async function median(runs: number, work: (run: number) => Promise<unknown>): Promise<Timing> {
  const timings: Timing[] = []
  for (let run = 0; run < runs; run++) timings.push(await time(() => work(run)))
  return { ms: timings.map(({ ms }) => ms).toSorted((a, b) => a - b)[runs >> 1]!, ...longestStall(timings) }
}

export function longestStall(timings: Timing[]): Omit<Timing, 'ms'> {
  return { stallMs: Math.max(...timings.map(({ stallMs }) => stallMs)), stallCpuMs: Math.max(...timings.map(({ stallCpuMs }) => stallCpuMs)) }
}

function clocks(): { wall: number; cpu: number } {
  const { user, system } = process.threadCpuUsage()
  return { wall: performance.now(), cpu: (user + system) / 1000 }
}
