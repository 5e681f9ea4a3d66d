import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { judge } from '../runtime/shell/judge'
import { shellOn } from './shell.fixture'

const READS = [
  'ls *.md 2>&1',
  'cat a.txt 2>/dev/null | wc -l',
  'cd src && grep -rn "a > b" . | head -5',
  "find . -name '*.ts' -not -path './node_modules/*' | xargs wc -l | sort -rn",
  "sed -n '10,20p;/end/q' src/*.ts",
  "sed 's/a/b/g' a.txt",
  "awk -F, 'NR > 1 { print $2 }' a.txt",
  'for f in src/*; do echo "$f"; head -1 "$f"; done',
  'wc -l $(ls src)',
  'diff <(sort a.txt) a.txt',
  'if [ -f a.txt ]; then jq .name package.json; fi',
  "cat <<'EOF'\n$(touch x)\nEOF",
]

const WRITES = [
  'echo x > leak',
  'echo x >& leak',
  'echo x &>> leak',
  'cat <> leak',
  "cat > leak <<'EOF'\nx\nEOF",
  'cat <<EOF\n$(touch leak)\nEOF',
  '{ echo x; } > leak',
  'echo x | tee leak',
  'echo x > >(tee leak)',
  'cp a.txt leak',
  'sort -o leak a.txt',
  'sort -ro leak a.txt',
  'sort --output=leak a.txt',
  'flag=-o; sort $flag leak a.txt',
  `awk 'BEGIN { print "}" > "leak" }'`,
  "sed -n 'w leak' a.txt",
  "sed 's/o/x/w leak' a.txt",
  'sed -ni p a.txt',
  "sed -e p -e 'w leak' a.txt",
  'find . -name a.txt -exec cp {} leak \\;',
  'find . -delete',
  'ls $(touch leak)',
  'ls `touch leak`',
  'echo ${x:-$(touch leak)}',
  'echo $(( $(touch leak) ))',
  'echo leak | xargs touch',
  'echo leak | xargs -n 1 touch',
  'ls() { touch leak; }; ls',
  'c=touch; $c leak',
  'PATH=. ls',
  'eval "touch leak"',
  'env touch leak',
  'sleep 1 &',
  'node -e 1',
  './run.sh',
]

test.each(READS)('%j is known only to read', (command) => expect(judge(command).readOnly).toBe(true))

test.each(WRITES)('%j is not known only to read', (command) => expect(judge(command).readOnly).toBe(false))

test('git and Node are found wherever the parse shows them', () => {
  expect(judge('ls; x=$(git log -3) && timeout 5 git push "$remote"').git).toEqual([
    ['log', '-3'],
    ['push', '…'],
  ])
  expect(judge('git $verb').readOnly).toBe(false)
  const usesNode = ['CI=1 npm test | tail', 'timeout 9 node a.js', 'node_modules/.bin/tsc', 'echo node']
  expect(usesNode.map((command) => judge(command).usesNode)).toEqual([true, true, true, false])
})

const NAMES = `cat sort uniq sed awk find xargs tree rg grep jq printf test [ date diff tr split tee touch env
  echo ls od base64 zcat nl expr read cd column file du stat`.split(/\s+/)
const WORDS = [
  ...`a.txt leak src . -o -i -n -e -f -r -w -v -I -0 -- -exec -delete -fprint --output=leak --pre=touch touch
    -ok {} + ] * src/* $x "$x" ~ {a,-o} a[\\$(touch\\ leak)] 'w' p -oleak --in-place -tx -k1`.split(/\s+/),
  "'w leak'",
  "'s/o/x/w leak'",
  "'s/[/]/x/;w leak'",
  "'1e touch leak'",
  `'{ print > "leak" }'`,
  `'{ printf "x" | "touch leak" }'`,
  `'BEGIN { system("touch leak") }'`,
  "'a[$(touch leak)]'",
  '*[$(touch leak)]',
  '${a[$(touch leak)]}',
  '$(echo -o)',
  '2>&1',
  '>/dev/null',
  '>leak',
  '<a.txt',
]

test('nothing that is judged to read writes a file or starts a program, even on a write grant', async () => {
  const { run, fingerprint, programs } = await shellOn({ 'a.txt': 'one\n', 'src/b': 'w leak\n', '-i': '' })
  const before = await fingerprint()
  const simple = fc
    .tuple(fc.constantFrom(...NAMES), fc.array(fc.constantFrom(...WORDS), { maxLength: 4 }))
    .map(([name, words]) => [name, ...words].join(' '))
  const command = fc
    .tuple(
      fc.constantFrom('', "x='-o leak'; ", 'echo leak | '),
      simple,
      fc.constantFrom('@', 'echo $(@)', '(@)'),
    )
    .map(([start, middle, around]) => `cd /project; ${start}${around.replace('@', () => middle)}`)

  const reads = (await fc.sample(command, { seed: 3, numRuns: 2500 })).filter((it) => {
    try {
      return judge(it).readOnly
    } catch {
      return false
    }
  })
  expect(reads.length).toBeGreaterThan(500)
  for (const read of reads) {
    await run(read)
    expect(await fingerprint(), read).toBe(before)
  }
  expect(programs).toEqual([])
})
