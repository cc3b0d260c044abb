import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readCommand } from '../../src/command/index.ts'

test.each([
  ['npm test 2>&1 | tail -n 80', 'npm test 2>&1 | select -Last 80', { parts: [{ program: 'npm', origin: 'run' }], wantsEnd: true, mayStopEarly: true }],
  ["sed -n '101,251p' make.log", '(gc make.log)[100..250]', { files: ['make.log'], wantsEnd: false, wholeFile: undefined }],
  ['tail -n +101 a.py', 'gc a.py | select -Skip 100', { purposes: ['bounded'], wantsEnd: false }],
  ['cd src; f="a b.py"; cat -n "$f"', '$F = "a b.py"; sl src; gc -Enc utf8 -LiteralPath $f', { wholeFile: 'a b.py', changesFolder: true, setsFolder: false }],
  ['echo "== a"; cat a.yml; printf "\\n== b\\n"; cat b.yml', 'echo "== a"; gc a.yml; Write-Host "`n== b" -Fore Red; gc b.yml', { labels: ['== a', '== b'], files: ['a.yml', 'b.yml'] }],
  ['for f in a.py b.py; do echo "== $f"; cat $f; done', "'a.py', 'b.py' | % { \"== $_\"; gc $_ }", { labels: [], files: ['a.py', 'b.py'], wholeFile: undefined }],
  ['sort a.py', 'gc a.py | sort', { files: ['a.py'], wholeFile: undefined }],
  ['ssh box cat a.py', 'docker exec api cat a.py', { files: ['a.py'], wholeFile: undefined, onlyReads: undefined }],
  ['grep -rniF -C2 -e a.b -e c src | head', "sls -Path src\\* 'a.b', c -Simple -Context 2 | select -f 10", { pattern: '(?i:a\\.b)|(?i:c)', parts: [{ purpose: 'bounded', search: { hasContext: true } }] }],
  ["grep 'a\\|b(' x", "gc x | ? { $_ -cmatch 'a|b\\(' }", { pattern: '(?:a|b\\()', files: [], onlyReads: ['x'] }],
  ['grep -rl x .', 'findstr /s /m x *', { parts: [{ search: { prints: 'names' } }] }],
  ['grep -rc x .', 'rg --count x', { parts: [{ search: { prints: 'counts' } }] }],
  ['make >out || { cat out; exit 1; }', 'make >out; if (-not $?) { gc out; exit 1 }', { setsStatus: true, purposes: ['read'] }],
  ['cd /srv/app && make', 'Set-Location -Path "C:\\app\\"; make', { setsFolder: true, mayStopEarly: false }],
])('%j and %j are read alike', (bash, pwsh, facts) => {
  expect(readCommand(bash, 'bash')).toMatchObject(facts)
  expect(readCommand(pwsh, 'pwsh')).toMatchObject(facts)
})

test.each([
  ['pytest -xq', true],
  ['npm test -- --bail=2', true],
  ['PYTEST_ADDOPTS="--maxfail 3" tox', true],
  ['export PYTEST_ADDOPTS=-x; pytest', true],
  ['python -m unittest -f', true],
  ['go test -shuffle=on ./...', true],
  ['vitest --sequence.shuffle', true],
  ['rspec --order rand', true],
  ['pytest | grep -m 5 FAILED', true],
  ['timeout 60 pytest | tee log', true],
  ['timeout 60 pytest', false],
  ['set -x; tar -x -f a.tar; bash -x test.sh', false],
  ['cargo test --no-fail-fast', false],
  ['pytest -p no:randomly | grep FAILED', false],
  ['head -3 a.txt; pytest', false],
])('%j may leave failures unreported: %s', (command, expected) => {
  expect(readCommand(command, 'bash').mayStopEarly).toBe(expected)
})

const PIECES = ['"', '"a', "'", '\\', '`', '|', '\n', '<<', 'a<<b\n', 'bash -c ', 'sudo ', '$(', '((', '[[ ', '${', '{', '$a[', '@"\n', '<#', ' ', ',', 'a', 'a=', '$a ', 'a;', 'a=$a$a;', 'f() { f; f; }; f;']

test.each(['bash', 'pwsh'])('a %s command of any size is read without an error', (dialect) => {
  for (const piece of PIECES) expect(readCommand(piece.repeat(10_000 / piece.length), dialect).files).toEqual([])
})

test('a command that multiplies its own text counts as an unknown program', () => {
  expect(readCommand(`a=xy; ${'a=$a$a; '.repeat(60)}cat $a`, 'bash').purposes).toEqual(['other'])
  expect(readCommand(`$a = '${'x'.repeat(100_000)}'; gc ${'$a '.repeat(100_000)}`, 'pwsh').purposes).toEqual(['other'])
})

test('any mix of the two syntaxes gives plain data', () => {
  const piece = fc.constantFrom(...PIECES, ...') } ] gc % ? in for foreach if do done function & > < = $_ .Count -match -Tail 1..9 ssh sed grep echo'.split(' '), ' ', ' ')
  const property = fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), fc.constantFrom('bash', 'pwsh'), (pieces, dialect) => {
    const command = readCommand(pieces.join(''), dialect)
    expect(structuredClone(command)).toEqual(command)
  })
  fc.assert(property, { seed: 20, numRuns: 1500 })
})
