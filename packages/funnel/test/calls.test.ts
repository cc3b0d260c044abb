import { expect, test } from 'vitest'
import { isPureReadback, isReadback } from '../src/host/call.ts'

const SPILL = '/home/me/my app/.dsh-funnel/3fa2b1c9/7d41e0a2-50000-bash.log'

test.each([
  [`sed -n '1,900p' '${SPILL}'`, true, true],
  [`grep -n 'a|b; c' "${SPILL}" 2>&1 | sort`, true, true],
  ['cat .dsh-funnel/*/*.log', true, true],
  [`f='${SPILL}'; LC_ALL=C jq .items "$f"`, true, true],
  ['grep -r needle .dsh-funnel', true, true],
  ['tail /tmp/dsh-subprocess-aB3/dsh-subprocess-7-1-0123456789ab-stdout.log', true, true],
  [`cat '${SPILL}'; ./deploy`, true, false],
  [`echo "$(./deploy '${SPILL}')"`, true, false],
  ['grep -r needle . --exclude-dir .dsh-funnel', false, false],
  ['grep -r needle . | grep -v .dsh-funnel/', false, false],
  ['cat build.log', false, false],
])('%s: reads a spill %s, and does nothing else %s', (command, reads, only) => {
  expect([isReadback('bash', { command }), isPureReadback('bash', { command })]).toEqual([reads, only])
})
