import { expect, test } from 'vitest'
import { nativeRepository } from '../../e2e/support/git'
import { packageFiles } from '../../e2e/support/zip'
import { numbered, openProject, temporary, twins } from './git.fixture'

const FILES = {
  '.gitignore': 'dist/\n*.log\n!keep.log\n',
  'README.md': '# Title\n\nWords.\n',
  'src/a.ts': `function one() {\n${numbered(30).replace(/^l/gm, '  l')}}\n`,
  'src/old.ts': numbered(20).toUpperCase(),
  'src/deep/gone.ts': 'gone\n',
  'src.txt': 'sorts between src and its files\n',
  'with space.txt': 'space\n',
  'café ☕.txt': 'accent\n',
  'no-eol.txt': 'first\nlast',
  'bom.txt': 'text\n',
  'crlf.txt': 'one\r\ntwo\r\n',
  'image.bin': Buffer.from([0, 1, 2, 255]),
  'run.sh': 'echo\n',
  turns: 'into a link\n',
}

const EDITS = {
  'README.md': '# Title\n\nOther words.\nMore.\n',
  'src/a.ts': FILES['src/a.ts'].replace('line 8\n', 'eight\n').replace('line 25\n', 'twenty-five\n'),
  'src/old.ts': null,
  'src/new.ts': FILES['src/old.ts'].replace('LINE 3\n', 'three\n'),
  'src/deep': null,
  'with space.txt': 'more space\n',
  'café ☕.txt': 'crème\n',
  'no-eol.txt': 'first\nlast\n',
  'bom.txt': '\uFEFFtext\n',
  'crlf.txt': 'one\r\n2\r\n',
  'image.bin': Buffer.from([0, 9, 9]),
  'run.sh': { executable: 'echo\n' },
  turns: { link: 'README.md' },
  'fresh/inner/file.txt': 'fresh\n',
  'empty.txt': '',
  'dist/out.js': 'ignored\n',
  'debug.log': 'ignored\n',
  'keep.log': 'kept\n',
}

test('status and diff print what native git prints, before and after staging', async () => {
  const { write, run, printAlike, native, latch } = await twins(FILES)
  await printAlike('status')
  await write(EDITS)
  await latch.write({ 'src/deep/gone.ts': null })
  const statuses = [
    '',
    '-s',
    '-sb',
    '--porcelain -uall',
    '-s --ignored',
    '-z',
    '-uno -s',
    '-s src',
    '-s fresh/inner',
  ]
  const diffs = [
    '',
    '--stat',
    '--numstat',
    '--shortstat',
    '--summary',
    '--name-status',
    '--name-only',
    '-U1',
    '-U0',
    '--quiet',
    '--diff-filter=D',
  ]
  for (const options of statuses) await printAlike(`status ${options}`)
  for (const options of diffs) await printAlike(`diff ${options}`)
  for (const line of ['status -s', 'status', 'diff a.ts', 'ls-files', 'diff --name-only -- ..'])
    await printAlike(line, 'src')
  for (const line of [
    'diff HEAD -- *.md',
    'diff --name-only -- . :!src',
    'ls-files -o --exclude-standard',
    'ls-files -m',
    'clean -nd',
    'clean -n',
  ]) {
    await printAlike(line)
  }
  await printAlike('check-ignore dist/x debug.log keep.log src/a.ts')
  await printAlike('-c core.quotepath=false status -s')

  await run('add -A')
  for (const options of statuses) await printAlike(`status ${options}`)
  for (const options of diffs) await printAlike(`diff --cached ${options}`)
  const withoutId = (text) => text.replace(/ \w{7}\]/, ']')
  expect(withoutId(await latch.git('commit -m Everything'))).toBe(
    withoutId(native.git('commit', '-m', 'Everything')),
  )
})

test('history prints as native git prints it, from packed objects and refs', async () => {
  const { printAlike } = await twins(FILES, (native) => {
    let minute = 0
    const step = (...args) => {
      const date = `2024-03-09T08:${10 + minute++}:05+05:30`
      native.bytes(args, { env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } })
    }
    const commit = (message, contents) => (
      native.write(contents),
      native.git('add', '-A'),
      step('commit', '-m', message)
    )
    step('commit', '--amend', '--reset-author', '-m', 'First')
    native.git('tag', '-am', 'Version one', 'v1')
    commit('Edit the title\n\nA body\nof two lines.', { 'README.md': '# New title\n\nWords.\n' })
    native.git('switch', '-c', 'topic')
    commit('Rename', { 'src/old.ts': null, 'lib/old.ts': FILES['src/old.ts'] })
    native.git('switch', 'main')
    commit('Fix a line', { 'src/a.ts': EDITS['src/a.ts'] })
    step('merge', 'topic')
    commit('Add words', { 'README.md': '# New title\n\nWords.\nMore.\n' })
    native.git('gc')
  })
  const lines = `log | log -3 | log --oneline | log --oneline --decorate --all | log --oneline --graph | log -p | log --stat --no-merges
    log --oneline --name-status | log --oneline -- README.md | log --oneline src | log --oneline v1..topic | log --oneline topic...HEAD^^
    log --reverse --oneline -n2 | log --skip=1 -1 --pretty=short | log --first-parent --oneline | log --grep=fix -i --oneline | log --author=Nobody
    log "--format=%H %h %an <%ae> %ad %ai %as %at %s%d%n%b" | log --pretty=format:%h%x09%s --date=short | log --since=2024-03-09T02:43:00Z --oneline
    show | show v1^{} --stat | show HEAD~3 | show topic | show -s --format=%s HEAD^^2 | show v1:README.md | show HEAD:src | show --name-only --format=
    diff v1 HEAD | diff v1..topic --stat | diff HEAD~2...topic --name-status | rev-list --count HEAD | rev-list topic | merge-base topic HEAD~2
    rev-parse HEAD~1 v1 v1^{commit} HEAD:src | rev-parse --abbrev-ref HEAD | rev-parse --short topic | rev-parse --verify -q missing
    cat-file -p HEAD | cat-file -p HEAD^{tree} | cat-file -t v1 | cat-file -s HEAD:run.sh | ls-tree HEAD | ls-tree -r --name-only v1 | ls-tree HEAD src/
    branch | branch -v | branch --merged | branch --list to* | tag | blame README.md | blame -L 8,10 src/a.ts | blame -s v1 -- README.md
    grep -n Words | grep -il "line 1" | grep -c line -- src | grep -w -e one -e two | grep Title v1 | grep absent | grep -E "^(first)+$" | grep "e\\{1\\}ight"`
  for (const line of lines.split(/ \| |\n/)) await printAlike(line)
})

test('the first commit of a real package has the tree that native git gives it, and a diff that git applies', async () => {
  const files = packageFiles('rxjs')
  const native = temporary(nativeRepository(files))
  const latch = await openProject({
    kind: 'files',
    files: Object.entries(files).map(([path, it]) => ({ path, content: new Blob([it]) })),
  })
  expect(await latch.git('rev-parse HEAD^{tree}')).toBe(native.git('rev-parse', 'HEAD^{tree}'))

  const edited = Object.entries(files)
    .filter(([path]) => /^src\/internal\/operators\/[a-d]/.test(path))
    .map(([path, it]) => [
      path,
      String(it)
        .replaceAll('subscriber', 'listener')
        .replace(/^import .*\n/, ''),
    ])
  await latch.write(Object.fromEntries(edited))
  native.bytes(['apply'], { input: (await latch.attempt('diff')).stdout })
  for (const line of ['status --short', 'diff --stat', 'diff'])
    expect(await latch.git(line)).toBe(native.git(...line.split(' ')))

  await latch.git('commit -am Rename')
  native.commit('Rename')
  const exported = await latch.exported()
  expect(exported.git('rev-parse', 'HEAD^{tree}')).toBe(native.git('rev-parse', 'HEAD^{tree}'))
  expect(exported.git('status', '--short')).toBe('')
})
