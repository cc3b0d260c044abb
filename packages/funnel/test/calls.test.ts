import { expect, test } from 'vitest'
import { isReadback } from '../src/host/call.ts'

const SPILL = '/home/me/my app/.dsh-funnel/3fa2b1c9/7d41e0a2-50000-bash.log'

test.each([
  [`sed -n '1,900p' '${SPILL}'`, true],
  [`grep -n -A 3 'a|b; <c' "${SPILL}" 2>&1 | sort | head -n 20`, true],
  ['cat .dsh-funnel/*/*.log', true],
  [`cd /tmp && echo --- && tail -n +500 /data/spills/w0123abcd/3fa2b1c9/7d41e0a2-50000-bash.log`, true],
  [`f='${SPILL}'; LC_ALL=C jq .items "$f"`, true],
  ['grep -r needle ~/.dsh/.dsh-funnel', true],
  ['tail /tmp/dsh-subprocess-aB3/dsh-subprocess-7-1-0123456789ab-stdout.log', true],
  [`cat '${SPILL}'; ./deploy`, false],
  [`echo "$(./deploy '${SPILL}')"`, false],
  [`cat big.out; wc -l '${SPILL}'`, false],
  [`cat big.out '${SPILL}'`, false],
  [`cat < big.out; cat '${SPILL}'`, false],
  [`grep -r needle; cat '${SPILL}'`, false],
  [`grep -rn needle src | grep -vE 'node_modules|.dsh-funnel'`, false],
  ['grep -r needle . --exclude-dir .dsh-funnel', false],
  ['grep -rn .dsh-funnel', false],
  ['echo .dsh-funnel >> .dockerignore', false],
  ['cat .dsh-funnel/../build.log', false],
  ['cat build.log', false],
])('%s only reads spills: %s', (command, expected) => {
  expect(isReadback('bash', { command })).toBe(expected)
})
