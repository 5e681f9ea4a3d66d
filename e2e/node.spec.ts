import { call, expect, test } from './support/node'
import { PROGRAMS } from './support/node-programs'
import { packageFiles } from './support/zip'

const inFolder = (folder, files) =>
  Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content])

const withStatus = (command) => `${command} 2>/dev/null; echo "exit $?"`
const asPrinted = ({ stdout, status }) => `${stdout}exit ${status}`

test('programs print and exit as they do in Node', async ({ engine, native }) => {
  const programs = Object.entries(PROGRAMS).map(([name, files]) => ({
    name,
    files,
    main: Object.keys(files)[0],
  }))
  await engine.start(Object.fromEntries(programs.flatMap(({ files }, index) => inFolder(`p${index}`, files))))
  const printed = await engine.run(
    ...programs.map(({ main }, index) => withStatus(`(cd p${index} && node ${main})`)),
  )
  for (const [index, { name, files, main }] of programs.entries()) {
    expect.soft(printed[index], name).toBe(asPrinted(native(files)(main)))
  }
})

test('real packages work as they do in Node', async ({ engine, native }) => {
  const main = `
    import { program } from 'commander'
    import { marked } from 'marked'
    import semver from 'semver'
    import YAML from 'yaml'
    import { z } from 'zod'
    console.log(program.option('-d').parse(['node', 'main', '-d']).opts(), marked('# a'), semver.inc('1.2.3', 'minor'))
    console.log(YAML.parse('a: [1]'), z.object({ a: z.string() }).safeParse({ a: 1 }).error.issues)`
  const packages = ['commander', 'marked', 'semver', 'yaml', 'zod']
  const installed = packages.flatMap((name) => inFolder(`node_modules/${name}`, packageFiles(name)))
  await engine.start({ 'main.mjs': main, ...Object.fromEntries(installed) })
  const real = native({ 'main.mjs': main })('main.mjs')
  expect(real.status).toBe(0)
  expect(await engine.run(withStatus('node main.mjs'))).toEqual([asPrinted(real)])
})

test('code comes from -e, -p and standard input too', async ({ engine }) => {
  await engine.start({ 'a.txt': 'alpha', '.env.example': 'A="one"\r\nB=two # note\r\n' })
  const printed = await engine.run(
    `node -p "fs.readFileSync('a.txt', 'utf8') + process.argv[1]" beta`,
    `node -e "import { sep } from 'node:path'; console.log(await sep)"`,
    `echo 'console.log(6 * 7)' | node`,
    `printf 'é\\nb' | node -e "console.log(fs.readFileSync(0, 'utf8').split('\\n'))"`,
    `B=set node --env-file-if-exists=none --env-file=.env.example -p "process.env.A + process.env.B"`,
    'node --version',
  )
  expect(printed).toEqual(['alphabeta', '/', '42', "[ 'é', 'b' ]", 'oneset', expect.stringMatching(/^v26\./)])
})

test('TypeScript runs, and its errors point at the source', async ({ engine }) => {
  await engine.start({
    'tsconfig.json': '{ // Aliases.\n "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'src/level.ts': [
      '\uFEFFimport { sep } from "node:path"',
      'interface Unused { a: 1 }',
      'export enum Level { Low, High }',
      'export function check(level: Level): void {',
      '  if (sep && level === Level.High) throw new RangeError("too high")',
      '}',
    ].join('\r\n'),
    'main.ts':
      'import { check, Level } from "@/level.js"\ntype A = 1\nconsole.log(Level[1])\ncheck(Level.High)',
    'old.cts': 'const { Level } = require("./src/level")\nconsole.log(Level.High as number)',
    'broken.ts': 'const a = 1\nconst b: = 2',
    'broken.js': 'const a = 1\nconst b = ;',
  })
  const [main, old, brokenTs, brokenJs] = await engine.run(
    'node main.ts',
    'tsx old.cts',
    'node broken.ts',
    'node broken.js',
  )
  expect(main).toMatch(/^High\n/)
  expect(main).toContain(
    'RangeError: too high\n    at check (/project/src/level.ts:5:42)\n    at /project/main.ts:4:1',
  )
  expect(old).toBe('1')
  expect(brokenTs).toMatch(/const b: = 2\n {9}\^\n\nSyntaxError: .*\n {4}at \/project\/broken.ts:2:10/)
  expect(brokenJs).toMatch(/SyntaxError: .*\n {4}at \/project\/broken.js:2:11/)
})

test('what a program writes is in the project and the receipt, and can be undone', async ({
  engine,
  latch,
}) => {
  const main = `
    const fs = require('fs')
    fs.renameSync('old', 'new')
    fs.rmSync('full/only.txt')
    fs.appendFileSync('log.txt', 'more')
    fs.writeFileSync('/tmp/scratch', 'not kept')
    process.exit()`
  const files = { 'main.cjs': main, 'old/in/a.txt': 'a', 'full/only.txt': '', 'log.txt': 'é\r\n' }
  await engine.start(files)
  expect(
    await engine.run(`node main.cjs; node -p "fs.readdirSync('.').join() + fs.readdirSync('new/in')"`),
  ).toEqual(['full,log.txt,main.cjs,newa.txt'])
  expect(await latch.exportedText()).toEqual({
    'main.cjs': main,
    'new/in/a.txt': 'a',
    'log.txt': 'é\r\nmore',
  })
  await latch.button('Undo turn').click()
  await expect.poll(() => latch.exportedText()).toEqual(files)
})

test('what the engine cannot do fails at once, and names the cause and WebContainer', async ({ engine }) => {
  await engine.start({ 'addon.node': 'binary' })
  const causes = {
    'http.createServer().listen(3000)': 'server that listens',
    "child_process.execSync('ls')": 'other processes',
    "require('./addon')": 'native addons',
    "new worker_threads.Worker('./a.js')": 'threads',
  }
  const printed = await engine.run(
    ...Object.keys(causes).map((code) => `node -e "${code}" 2>&1; echo "exit $?"`),
  )
  for (const [index, cause] of Object.values(causes).entries()) {
    expect(printed[index]).toMatch(new RegExp(`${cause}.*WebContainer[^]*exit 1$`))
  }
})

test('run_js computes with the project, and changes nothing', async ({ engine, latch, model }) => {
  const files = { 'rate.ts': 'export const rate: number = 6' }
  await engine.start(files)
  await latch.chat(
    'Work it out.',
    call('run_js', { code: 'import { rate } from "./rate"\nconsole.log(await (rate * 7 as number))' }),
    call('run_js', { code: 'require("fs").writeFileSync("a.txt", "x")' }),
    call('run_js', { code: '1 + 1' }),
    'Done.',
  )
  const [sum, write, silent] = model.results()
  expect(sum.trim()).toBe('42')
  expect(write).toContain('nothing was written')
  expect(silent).toContain('console.log')
  expect(await latch.exportedText()).toEqual(files)
})
