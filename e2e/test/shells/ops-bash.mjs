// Another plugin's shell: it has a name of its own, and runs bash through the host's subprocess service.
export const name = 'ops-bash'
export const inject = ['tools', 'subprocess']

const shown = ({ text, truncated, spillPath }) => (truncated ? `${text}\n[output truncated; full output: ${spillPath}]` : text)

export function apply(ctx) {
  ctx.tools.register({
    name: 'ops_bash',
    description: 'Run a command',
    parameters: { type: 'object' },
    output: { schema: {}, render: (_args, { stdout, exitCode }) => [{ type: 'text', text: shown(stdout) + (exitCode === 0 ? '' : `\n[exit code: ${exitCode}]`) }] },
    async execute({ command }, { agent, signal }) {
      const kept = { maxBytes: 64_000, spill: { maxBytes: 2 ** 26 } }
      const child = ctx.subprocess.spawn({ argv: ['bash', '-c', command], cwd: agent.session.header.cwd, stdio: { stdin: 'ignore', stdout: kept, stderr: kept }, graceMs: 1000, signal })
      const { exitCode } = await child.done
      const [stdout, stderr] = [child.collected.stdout, child.collected.stderr].map((stream) => {
        const { text, lossy, spillPath } = stream.readFrom(0)
        return { text, truncated: lossy, ...(spillPath && { spillPath }) }
      })
      return { exitCode, stdout, stderr }
    },
  })
}
