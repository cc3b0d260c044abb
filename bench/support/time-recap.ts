// Times a recap of a very long session, inside the host.
import { setTimeout } from 'node:timers/promises'
import type { InsideHost } from './inside-host.ts'
import { Recorder, type Step } from './recorded.ts'
import { longestStall, median, time } from './timing.ts'

const STEPS_A_MESSAGE = 10
const STEPS_A_SPILL = 50
const LONG_OUTPUT = Array.from({ length: 400 }, (_, unit) => `compiling unit ${unit} ok`).join('\n')

export async function measure(host: InsideHost, sizes: number[]): Promise<object[]> {
  const recorder = new Recorder(host)
  const rows = []
  for (const events of sizes) {
    const log = host.session()
    for (let step = 0; log.session.seq < events; step++) {
      if (step % STEPS_A_MESSAGE === 0) log.user(`Rule ${step}: never touch the billing tables.`)
      log.result(log.request('edit', { file_path: `src/file-${step % 2000}.ts`, old_string: 'old text\n'.repeat(20), new_string: 'new text\n'.repeat(20) }), 'Edited.')
      const build: Step = { role: 'tool', name: 'bash', args: { command: `make part-${step}` }, output: LONG_OUTPUT, exitCode: 1 }
      if (step % STEPS_A_SPILL === 0) await recorder.log(log, [build])
      else log.bash(`step ${step}: a line of ordinary output\n`.repeat(10))
    }
    log.compact('A summary.')
    await host.flush(log)
    await setTimeout(500)
    let text = ''
    const first = await time(async () => (text = await host.call(log, 'context_query', { recap: true })))
    const repeated = await median(5, () => host.call(log, 'context_query', { recap: true }))
    const { next, total } = JSON.parse(text.split('\n', 1)[0]!)
    const later = await time(() => host.call(log, 'context_query', { recap: true, cursor: next }))
    const { stallMs, stallCpuMs } = longestStall([first, repeated, later])
    rows.push({ events, items: total, 'first ms': first.ms, 'repeated ms': repeated.ms, 'next page ms': later.ms, 'longest stall ms (≤ 50)': stallMs, 'in CPU time': stallCpuMs })
    log.end()
  }
  return rows
}
