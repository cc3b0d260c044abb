import { expect, test } from 'vitest'
import { intentOf } from '../../src/views/kind/command.ts'

test.each([
  ['cd app && CI=1 timeout 60s npx vitest run 2>&1', ['run']],
  ['python3 -m pytest -x | tee out.txt', ['run']],
  ['npm test | grep -v passed', ['run']],
  ['make -j 4 clean all', ['run']],
  ['make report', ['other']],
  ['tail -f server.log', ['run']],
  ['npm test 2>&1 | tail -n 80 | cat', ['bounded']],
  ['npm test > out.txt 2>&1; tail -50 out.txt', ['bounded']],
  ["nl -ba a.py | sed -n '1,90p'", ['bounded']],
  ['bash -lc "cargo build | head"', ['bounded']],
  ['Get-Content a.log | Select-Object -Last 40', ['bounded']],
  ['head -1 targets | xargs ./build.sh', ['other']],
  ['./run.sh "a | head" # | tail', ['other']],
  ["cat > x.sh <<'EOF'\nmake | head\nEOF\nsh x.sh", ['other']],
  ['find . -name "*.ts" | xargs -n 1 grep -l foo', ['search']],
  ['git -C app --no-pager diff --exit-code', ['read']],
  ['for f in *.py; do echo $f; cat $f; done', ['read']],
  ['cd $(git rev-parse --show-toplevel) && npm ls', ['report']],
  ['grep -n x $(dirname $(which node))/a | sort', ['search']],
  ['pytest --help; npm ls; /bin/ls -R', ['report', 'report', 'listing']],
])('the programs of %j are told by what they print', (command, purposes) => {
  expect(intentOf(command).purposes).toEqual(purposes)
})

test('a command of any size and form is read without an error', () => {
  for (const piece of ['"', '"a', "'", '\\', '|', '<<', 'bash -c ', '$(', 'a']) expect(intentOf(piece.repeat(200_000)).files).toEqual([])
})
