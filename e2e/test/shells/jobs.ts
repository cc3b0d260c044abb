// Everyday jobs, each in bash and in PowerShell. A job gets those files of project.ts that its bash command names.

/**
 * `whole`: every line arrives in both shells. `cut`: both shells print the same text, and get the same view of it.
 * A pattern: both are shortened, and both show what it matches.
 */
type Outcome = 'whole' | 'cut' | RegExp

const r = String.raw

export const JOBS: [title: string, outcome: Outcome, bash: string, pwsh: string][] = [
  ['a range by index', 'whole', "sed -n '101,251p' make.log", '(Get-Content make.log)[100..250]'],
  ['a range by -Index', 'whole', "awk 'NR>=101 && NR<=251' make.log", 'Get-Content make.log | Select-Object -Index (100..250)'],
  ['a range by -Skip', 'whole', 'tail -n +101 make.log | head -n 150', r`gc .\make.log | select -skip 100 -first 150`],
  ['a range in a variable', 'whole', 'f=make.log; a=200; sed -n "${a},350p" "$f"', '$f = "make.log"; $a = 199; $Lines = GET-CONTENT -Path $f; $lines[$a..349] -join "`n"'],
  ['a range read by .NET', 'whole', "sed '101,251!d' make.log", '[System.IO.File]::ReadAllLines("$PWD/make.log")[100..250]'],
  ['a range numbered by a loop', 'whole', "nl -ba make.log | sed -n '101,251p'", '$l = Get-Content make.log; for ($i = 100; $i -le 250; $i++) { "{0,5}: {1}" -f ($i + 1), $l[$i] }'],
  ['a range numbered by a pipe', 'whole', "cat -n make.log | sed -n '100,250p'", '$c = cat make.log; 100..250 | % { "$($_): $($c[$_ - 1])" }'],
  ['a range picked by a counter', 'whole', 'awk \'NR>=100 && NR<=250 { print NR": "$0 }\' make.log', '$n = 0; gc make.log | ForEach-Object { $n++; if ($n -ge 100 -and $n -le 250) { "${n}: $_" } }'],
  ['a range picked by ReadCount', 'whole', "sed -n '100,+150p' make.log", 'Get-Content make.log | Where-Object { $_.ReadCount -ge 100 -and $_.ReadCount -le 250 }'],
  ['a range through a function', 'whole', 'show() { sed -n "$2,$3p" "$1"; }; show make.log 10 160', 'function Show($p, $a, $b) { (gc $p)[($a - 1)..($b - 1)] }\nShow make.log 10 160'],
  ['two ranges under labels', 'whole', 'echo "== a"; sed -n 1,70p make.log; echo "== b"; sed -n 301,370p make.log', "$l = gc make.log; '== a'; $l[0..69]; Write-Host '== b'; $l[300..369]"],
  ['the first lines', 'whole', 'head -n 150 make.log', 'Get-Content -Path make.log `\n  -TotalCount 150'],
  ['the last lines', 'whole', 'tail -n 150 make.log', 'Get-Content make.log -Tail 150 | ForEach-Object { $_ }'],
  ['the last lines by index', 'whole', 'tail -150 < make.log', '@(type make.log)[-150..-1]'],
  ['the first characters', 'whole', 'head -c 7000 make.log', '$t = Get-Content make.log -Raw; $t.Substring(0, [Math]::Min(7000, $t.Length))'],
  ['too many last lines', 'cut', 'tail -n 800 make.log', 'gc make.log -Last 800'],
  ['the last lines through another shell', 'whole', "bash -c 'tail -n 150 make.log'", 'pwsh -NoProfile -Command "Get-Content make.log -Tail 150"'],
  ['a whole log', 'cut', 'cat make.log', 'Get-Content make.log'],
  ['a source file', 'whole', 'cat orders.py', 'Get-Content -LiteralPath orders.py -Encoding UTF8 -Raw'],
  ['a numbered source file', 'whole', 'cat -n orders.py', '$i = 1; foreach ($line in Get-Content orders.py) { "{0,6}`t{1}" -f $i++, $line }'],
  ['a source file that is too long', 'cut', 'cat huge.py', '$p = "huge.py"; gc $p'],
  ['two files under labels', 'whole', 'echo "== a"; cat a.yml; echo "== b"; cat b.yml', 'Write-Output "== a"; Get-Content a.yml; Write-Output "== b"; Get-Content b.yml'],
  ['files in a loop', 'whole', 'for f in a.yml b.yml; do echo "== $f"; cat "$f"; done', "foreach ($f in 'a.yml', 'b.yml') { \"== $f\"; cat $f }"],
  ["a folder's files", 'whole', 'for f in notes/*.md; do echo "== ${f##*/}"; cat "$f"; done', 'gci notes -Filter *.md | % { "== $($_.Name)"; gc $_.FullName }'],
  ['a file if it is there', 'whole', '[ -f GUIDE.md ] && cat GUIDE.md || echo none', "if (Test-Path GUIDE.md) { Get-Content GUIDE.md } else { 'none' }"],
  ['JSON', 'whole', 'cat items.json', 'gc items.json -Raw | ConvertFrom-Json | ConvertTo-Json -Depth 5'],
  ['a table of values', 'whole', "tr , '\\t' < sales.csv", 'Import-Csv sales.csv | Format-Table -AutoSize'],
  ['sorted lines', 'whole', 'sort -u sales.csv', 'Get-Content sales.csv | Sort-Object -Unique'],
  ['a diff', 'whole', 'git diff --no-index a.yml b.yml', 'git --no-pager diff --no-index a.yml b.yml | Out-String'],
  ['a folder', 'whole', 'ls reports', 'Get-ChildItem reports -Name'],
  ['a folder with sizes', 'whole', "find reports -type f -printf '%f %s\\n'", 'Get-ChildItem reports | Select-Object Name, Length | Format-Table -AutoSize'],
  ['a folder with details', 'whole', 'ls -l reports | head -n 151', 'dir reports | Sort-Object Name | select -First 150'],
  ['paths in all folders', 'whole', "find assets -name '*.png'", '(Get-ChildItem assets -Recurse -Filter *.png).FullName'],
  ['relative paths', 'whole', 'cd assets && find . -type f', 'Set-Location assets; gci -r -File | Resolve-Path -Relative'],
  ['all folders, one by one', 'whole', 'ls -R assets', 'Get-ChildItem -Recurse assets'],
  ['hits in files', 'whole', "grep -rn TODO src --include='*.ts'", 'Get-ChildItem src -Recurse -Include *.ts | Select-String -Pattern TODO'],
  ['long hits', 'whole', 'grep -rn totals lib', r`sls -Path lib\*\*.ts totals`],
  ['hits in a format of its own', 'whole', 'grep -rin todo src', 'gci src -r -File | sls todo | % { "$($_.Filename):$($_.LineNumber): $($_.Line.Trim())" }'],
  ['lines of a log by a word', 'whole', "grep 'order-7 ' app.log", "Get-Content app.log | Where-Object { $_ -match 'order-7 ' }"],
  ['lines of a log by a search', 'whole', "grep -F 'order-8 ' app.log", "(Select-String -Path app.log -SimpleMatch 'order-8 ').Line"],
  ['the last hits', 'whole', 'grep INFO app.log | tail -n 120', "(gc app.log) -like '*INFO*' | select -l 120"],
  ['too many hits', 'cut', 'grep INFO app.log | head -n 900', 'gc app.log | sls INFO -Raw | select -First 900'],
  ['a build that passes on stderr', 'cut', 'node build.mjs 2>&1', 'node build.mjs 2>&1 | ForEach-Object { "$_" }'],
  ['a build that fails', 'cut', 'CI=1 node broken.mjs', "$env:CI = '1'; & node broken.mjs; exit $LASTEXITCODE"],
  ['tests that pass', 'cut', 'node passing.mjs | tee out.txt', '& (Get-Command node).Source passing.mjs | Tee-Object -FilePath out.txt'],
  ['tests that fail, in another folder', 'cut', 'cd app/ && npm test', r`cd "app\"; npm test`],
  ["a failed run's last lines", 'whole', 'node failing.mjs 2>&1 | tail -n 200', 'node failing.mjs 2>&1 | Select-Object -Last 200'],
  ['the last lines of a run that was kept', 'whole', 'out=$(node failing.mjs 2>&1); echo "$out" | tail -n 200', '$out = & node failing.mjs 2>&1; $out | select -Last 200; "exit: $LASTEXITCODE"'],
  ['a run into a file, and its end', 'whole', 'node broken.mjs > out.txt 2>&1; tail -n 150 out.txt', 'node broken.mjs *> out.txt; Get-Content out.txt -Tail 150'],
  ['a script that is written and run', 'cut', "cat > go.mjs <<'EOF'\n// cat a | head\nimport './failing.mjs'\nEOF\nnode go.mjs", "@'\n// gc a | select -First 9\nimport './failing.mjs'\n'@ | Set-Content go.mjs\nnode go.mjs"],
  ['a failure among other steps', /error: unknown type name/, 'echo start; node broken.mjs; echo "exit $?"', 'Push-Location .; try { Write-Host start; node broken.mjs } finally { Pop-Location }; "exit $LASTEXITCODE"'],
]
