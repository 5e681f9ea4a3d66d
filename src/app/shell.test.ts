import { describe, expect, test } from 'vitest'
import { Mirror } from '../protocol/files'
import { ProjectFs } from '../runtime/shell/project-fs'
import { put } from '../workspace/workspace.fixture'
import { shellOn } from './shell.fixture'

const FILES = { 'a.txt': 'one\ntwo\n', 'src/b.js': 'export const b = 2\n' }

describe('a session', () => {
  test('keeps its folder, variables, exports, exit code and /tmp from one command to the next', async () => {
    const { sh } = await shellOn(FILES)
    await sh('cd src; own=1; export SHARED=2; echo kept > /tmp/note; false')
    expect(await sh('echo $? $own; pwd; printenv SHARED; cat /tmp/note')).toBe('1 1\n/project/src\n2\nkept\n')
    expect(await sh('cd -; cd ~/src; cd; pwd')).toBe('/project\n/project\n')
  })

  test('goes back to the root when its folder has been deleted', async () => {
    const { sh, user } = await shellOn(FILES)
    await sh('cd src')
    await put(user, 'src/b.js', null)
    expect(await sh('pwd')).toBe('/project\n')
  })
})

describe('output', () => {
  test.each([
    ['echo a; nope; echo b', 'a\nbash: nope: command not found\nb\n', 0],
    ['echo a >&2; echo b; exit 3', 'a\nb\n', 3],
    ['set -e; echo a; false; echo b', 'a\n', 1],
    ['for i in 1 2; do echo $i; done | tac', '2\n1\n', 0],
    ['{ echo a; echo b >&2; } 2>/dev/null', 'a\n', 0],
    ['x=$(echo a; echo b); echo "[$x]"', '[a\nb]\n', 0],
    ['f() { echo in; }; f | wc -l; f', '1\nin\n', 0],
    ['echo a > /dev/null; cat /dev/null; cat nope 2>&1 | wc -l', '1\n', 0],
    ['exec > /tmp/log; echo hidden', '', 0],
    ['while read line; do echo "<$line>"; done < a.txt', '<one>\n<two>\n', 0],
    ['cat a.txt | while read line; do echo "<$line>"; done', '<one>\n<two>\n', 0],
    ['false | true; echo ${PIPESTATUS[@]}', '1 0\n', 0],
    ["sh -c 'echo a; echo b' | wc -l; sh -c 'echo c'", '2\nc\n', 0],
    ["echo 'é ő 😀' | tee /tmp/x; cat /tmp/x; echo Ã©", 'é ő 😀\né ő 😀\nÃ©\n', 0],
    ['cat <<EOF\n  indented\nEOF', '  indented\n', 0],
    ['echo a & echo b & wait', 'a\nb\n', 0],
    ['timeout 0.05 sleep 60; echo $?; timeout 60 echo a', '124\na\n', 0],
    ['gzip -c a.txt | zcat', 'one\ntwo\n', 0],
    ['[[ -f a.txt ]] && (( 1 + 1 == 2 )) && case x in x) echo yes;; esac', 'yes\n', 0],
  ])('of %j is what bash gives', async (command, output, exitCode) => {
    expect(await (await shellOn(FILES)).run(command)).toEqual({ output, exitCode })
  })

  test('arrives while the script is still running', async () => {
    const { run, user } = await shellOn(FILES)
    const script = 'echo waiting; until [ -f go ]; do sleep 0.01; done; echo done'
    const { output } = await run(script, (soFar) => soFar === 'waiting\n' && void put(user, 'go', ''))
    expect(output).toBe('waiting\ndone\n')
  })

  test('of ls is in columns for a person, and one name to a line in a pipe', async () => {
    const { sh } = await shellOn(FILES, { screen: { columns: 80 } })
    expect(await sh('ls')).toBe('\x1b[0ma.txt\x1b[0m  \x1b[34msrc\x1b[0m\n')
    expect(await sh('ls | cat')).toBe('a.txt\nsrc\n')
  })
})

describe('files', () => {
  test('are written, copied, moved and removed', async () => {
    const { run, texts } = await shellOn(FILES)
    const script =
      'mkdir -p d/e; echo 1 > d/e/f; cp -r d g; echo 2 >> g/e/f; mv src lib; rm a.txt; sed -i s/2/3/ lib/b.js'
    expect(await run(script)).toEqual({ output: '', exitCode: 0 })
    expect(await texts()).toEqual({ 'd/e/f': '1\n', 'g/e/f': '1\n2\n', 'lib/b.js': 'export const b = 3\n' })
  })

  test('that a loop writes share few change sets', async () => {
    const { sh, user, texts } = await shellOn({})
    let changeSets = 0
    user.files.watch(() => changeSets++, new AbortController().signal).catch(() => {})
    await sh('for i in $(seq 300); do echo $i > $i.txt; done')
    expect(Object.keys(await texts())).toHaveLength(300)
    expect(changeSets).toBeLessThan(100)
  })

  test('keep their bytes through cat, cp and sed -i', async () => {
    const binary = Uint8Array.from({ length: 256 }, (_, byte) => byte)
    const { sh, user, texts } = await shellOn({ binary, 'w.txt': '\ufeffé\r\nold\r\n' })
    await sh('cat binary > viaCat; cp binary viaCp; sed -i s/old/new/ w.txt')
    for (const path of ['viaCat', 'viaCp']) expect((await user.files.read(path)).bytes).toEqual(binary)
    expect((await texts())['w.txt']).toBe('\ufeffé\r\nnew\r\n')
  })

  test('that are not UTF-8 are not damaged by sed -i', async () => {
    const { sh, user } = await shellOn({ 'latin.txt': Buffer.from('caf\xe9\nold\n', 'latin1') })
    expect(await sh('sed -i s/old/new/ latin.txt')).toContain('not UTF-8')
    expect(Buffer.from((await user.files.read('latin.txt')).bytes).toString('latin1')).toMatch(/^caf\xe9\n/)
  })

  test('can be links and executables, and a folder outlives its last file', async () => {
    const { sh, user } = await shellOn(FILES)
    const script =
      'ln -s src link; cat link/b.js; echo "echo ran" > x.sh; chmod +x x.sh; ./x.sh; rm src/b.js; ls src'
    expect(await sh(script)).toBe('export const b = 2\nran\n')
    const tree = await new Mirror().sync(user.files)
    expect(['link', 'x.sh', 'src'].map((path) => tree.get(path).mode)).toEqual([
      'symlink',
      'executable',
      'folder',
    ])
  })

  test('that the user changed meanwhile are not overwritten', async () => {
    const { user, texts } = await shellOn(FILES)
    const fs = new ProjectFs(user.files, new Mirror(), () => {})
    await fs.save()
    await fs.writeFile('/a.txt', 'mine')
    await put(user, 'a.txt', 'theirs')
    await expect(fs.save()).rejects.toThrow('changed meanwhile')
    expect([await fs.readFile('/a.txt'), (await texts())['a.txt']]).toEqual(['theirs', 'theirs'])
  })

  test.each([
    [{ access: 'read' }, 'echo x > a.txt', 'read-only'],
    [{ access: 'write' }, 'mkdir .git; echo x > .git/config', 'only git commands'],
    [{ access: 'write' }, 'echo x > .env', 'secret file'],
    [{ access: 'write', changeOnly: /\.md$/ }, 'rm src/b.js', 'existing source'],
  ])('are guarded by the grant %o from %j', async (rights, command, reason) => {
    const { run, fingerprint } = await shellOn({ ...FILES, '.env': 'KEY=1' }, { rights })
    const before = await fingerprint()
    expect(await run(command)).toEqual({ output: expect.stringContaining(reason), exitCode: 1 })
    expect(await fingerprint()).toBe(before)
  })

  test('that are secret are absent', async () => {
    const { sh } = await shellOn({ ...FILES, '.env': 'KEY=hunter2' })
    expect(await sh('ls -A; cat .env; grep -r KEY .; rg --hidden KEY')).not.toMatch(/hunter2|^\.env$/m)
  })
})

test('in a terminal, an alias lasts to the next command', async () => {
  const { sh } = await shellOn(FILES, { screen: { columns: 80 } })
  await sh('alias hi="echo hello"; false')
  expect(await sh('hi $?')).toBe('hello 1\n')
})

describe('jobs', () => {
  test('run beside the shell, and can be listed and read', async () => {
    const { sh, shell } = await shellOn(FILES)
    expect(await sh('cd src; until [ -f go ]; do sleep 0.01; done && pwd &')).toMatch(
      /^\[1\] until .* pwd\n$/,
    )
    expect(await sh('jobs')).toContain('[1] Running')
    await sh('touch go')
    await expect.poll(() => sh('jobs'), { timeout: 20_000 }).toContain('[1] Done')
    expect(shell.readJob(1)).toMatchObject({ output: '/project/src\n', exitCode: 0 })
    expect(await sh('kill %1')).toBe('kill: %1: no such job\n')
  })
})

describe('npm in the embedded engine', () => {
  const withScripts = (scripts) =>
    shellOn({ ...FILES, 'package.json': `\ufeff${JSON.stringify({ name: 'pkg', scripts })}` })

  test("runs a script between its pre and post, from the package's folder", async () => {
    const { sh } = await withScripts({ prego: 'pwd', go: 'echo $npm_package_name', postgo: 'echo after' })
    expect(await sh(`cd src; npm run -s go -- 'a $b'`)).toBe('/project\npkg a $b\nafter\n')
    expect(await sh('npm run -s go | wc -l')).toBe('3\n')
  })

  test('node --run runs the script alone', async () => {
    const { sh } = await withScripts({ prego: 'pwd', go: 'echo went' })
    expect(await sh('node --run go -- -a; node --run=go')).toBe('went -a\nwent\n')
  })

  test("stops at a failing stage, with that stage's exit code", async () => {
    const { run } = await withScripts({ test: 'exit 7', posttest: 'echo after' })
    expect(await run('npm test')).toEqual({ output: '> exit 7\n', exitCode: 7 })
  })

  test('reports a failed test run once, and no other failure', async () => {
    const { sh, failedRuns } = await withScripts({
      test: 'npm run test:unit',
      'test:unit': 'false',
      lint: 'false',
    })
    await sh('npm run lint; npm test')
    expect(failedRuns()).toBe(1)
  })

  test('names the scripts that there are when one is missing', async () => {
    const { run } = await withScripts({ build: 'true' })
    expect(await run('npm start')).toEqual({ output: expect.stringMatching(/"start".*build/s), exitCode: 1 })
    expect(await run('npm run lint --if-present')).toEqual({ output: '', exitCode: 0 })
  })

  test("finds a package's bin from a script, through npx and by its path", async () => {
    const { sh, programs } = await withScripts({ lint: 'lint src' })
    await sh('mkdir -p node_modules/{.bin,lint}; touch node_modules/lint/cli.js')
    await sh('ln -s ../lint/cli.js node_modules/.bin/lint')
    await sh('npm run lint; npx -y lint src; ./node_modules/.bin/lint src')
    const argv = ['node', '/project/node_modules/lint/cli.js', 'src']
    expect(programs.map((it) => it.argv)).toEqual([argv, argv, argv])
  })

  test('gives a program its exports and its input', async () => {
    const { sh, programs } = await withScripts({ test: 'echo é | B=2 vitest run' })
    await sh('A=1 env C=3 timeout 60 npm test')
    expect(programs).toMatchObject([
      { argv: ['vitest', 'run'], stdin: 'é\n', env: { A: '1', B: '2', C: '3' } },
    ])
    expect(Object.keys(programs[0].env).join()).not.toMatch(/IFS|LATCH/)
  })

  test.each([
    ['npx tsc', 'npm install'],
    ['npm run build', 'npm install'],
    ['node /tmp/scratch.js', 'node -e'],
    ['npm publish', 'WebContainer'],
    ['pnpm install', 'WebContainer'],
    ['echo { > package.json; npm test', 'package.json is not valid JSON'],
    ['rm package.json; npm test', 'no package.json'],
  ])('says what to do about %j', async (command, advice) => {
    const { output, exitCode } = await (await withScripts({ build: 'tsc' })).run(command)
    expect(output).toContain(advice)
    expect(exitCode).not.toBe(0)
  })
})
