// Times work, and the longest that it holds the event loop.

export interface Timing {
  ms: number
  stallMs: number
}

export async function time(work: () => Promise<unknown>): Promise<Timing> {
  const started = performance.now()
  let [lastTick, stallMs] = [started, 0]
  function tick(): void {
    stallMs = Math.max(stallMs, performance.now() - lastTick)
    lastTick = performance.now()
  }
  const timer = setInterval(tick, 1)
  await work().finally(() => clearInterval(timer))
  tick()
  return { ms: lastTick - started, stallMs }
}

/** The median time, and the longest stall of any run. */
export async function median(runs: number, work: (run: number) => Promise<unknown>): Promise<Timing> {
  const timings: Timing[] = []
  for (let run = 0; run < runs; run++) timings.push(await time(() => work(run)))
  return { ms: timings.map(({ ms }) => ms).toSorted((a, b) => a - b)[runs >> 1]!, stallMs: Math.max(...timings.map(({ stallMs }) => stallMs)) }
}
