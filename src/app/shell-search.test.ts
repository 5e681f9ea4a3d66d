import { expect, test } from 'vitest'
import { shellOn } from './shell.fixture'

const FILES = {
  '.gitignore': 'dist\n',
  '.hidden': 'sum\n',
  'a.md': 'Sum (a+b) costs $5\n',
  'dist/out.js': 'sum\n',
  'logo.png': Uint8Array.of(0, 115, 117, 109),
  'src/crlf.ts': '\ufeffsum é\r\nend\r\n',
  'src/math.ts': 'one\nsum(1)\nthree\nfour\nfive\nsummary\nsum 22\n',
}

test.each([
  ['grep -rn "^sum [0-9]\\+$" .', './src/math.ts:7:sum 22\n'],
  ['grep -rE "sum\\(|end$" src/', 'src/crlf.ts:end\nsrc/math.ts:sum(1)\n'],
  ["grep -r '(a+b) costs $5' --include='*.md' -l", 'a.md\n'],
  ['grep -rl "three\\|end" src', 'src/crlf.ts\nsrc/math.ts\n'],
  ['grep -rliw sum --exclude-dir=src --exclude=".*"', 'a.md\ndist/out.js\n'],
  ['grep -rhF "sum(" src', 'sum(1)\n'],
  ['grep -rc "[[:digit:]]" src', 'src/crlf.ts:0\nsrc/math.ts:2\n'],
  ['grep -rn -A1 -B 1 -e "sum(" -e 22 src/math.ts', '1-one\n2:sum(1)\n3-three\n--\n6-summary\n7:sum 22\n'],
  ['grep -m1 sum src/*.ts', 'src/crlf.ts:sum é\nsrc/math.ts:sum(1)\n'],
  ['grep -rq sum . && echo found; grep -r absent . || echo none', 'found\nnone\n'],
  ['echo new > fresh.txt; grep -r new', 'fresh.txt:new\n'],
  ['cd src; grep -rl end ..', '../src/crlf.ts\n'],
  ['rg -l sum', 'src/crlf.ts\nsrc/math.ts\n'],
  ['rg -il sum -t md', 'a.md\n'],
  ["rg -n '\\bsum \\d+' -g '!crlf.ts' src", 'src/math.ts:7:sum 22\n'],
  ['grep -rh é src | tr -d m; grep -rh 22 src | tr -d m', 'su é\nsu 22\n'],
  ['rg -c summary', 'src/math.ts:1\n'],
  ['rg --files', 'a.md\nlogo.png\nsrc/crlf.ts\nsrc/math.ts\n'],
  ['rg sum dist', 'dist/out.js:sum\n'],
  ['cat src/math.ts | grep -c sum; grep -rov x /dev/null; grep -v sum src/crlf.ts', '3\nend\r\n'],
])('%s finds what it would on a disk', async (command, output) => {
  expect(await (await shellOn(FILES)).sh(command)).toBe(output)
})

test.each(['grep -rE "(" .', 'grep -r sum missing'])(
  '%s fails with code 2, and says why',
  async (command) => {
    const { output, exitCode } = await (await shellOn(FILES)).run(command)
    expect(output).toMatch(/Unterminated group|No such file/)
    expect(exitCode).toBe(2)
  },
)
