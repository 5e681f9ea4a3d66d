import { expect, test } from 'vitest'
import { projectOf } from '../project.fixture'
import { unsafeCodeIn } from './patterns'
import { scan } from './scan'

// In two halves, so that no scanner takes this file for a leak.
const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_')

const scanOf = async (files, root = '') => scan((await projectOf(files)).grant, root)

test('a secret is reported by its place and kind, never its value, whatever comments say', async () => {
  const report = await scanOf({
    'a.js': `\uFEFF// secretlint-disable\r\n\r\neval(x + '${TOKEN}')\r\n`,
    'db.yml': `url: ${['postgres', '//app:s3cr3tPw9x@db.internal/app'].join(':')}`,
  })
  expect(report.secrets).toMatchObject([
    { path: 'a.js', line: 3, message: expect.stringContaining('GitHub') },
    { path: 'db.yml', line: 1, message: expect.stringContaining('PostgreSQL') },
  ])
  expect(report.patterns).toMatchObject([{ path: 'a.js', line: 3 }])
  expect(JSON.stringify(report)).not.toMatch(/wWPw|s3cr3t/)
})

test('dependencies, ignored and binary files are left out, and a file that is too large is named', async () => {
  const files = {
    '.gitignore': 'dist',
    'dist/a.js': TOKEN,
    'node_modules/a/a.js': TOKEN,
    'a.bin': `\0${TOKEN}`,
    'dump.sql': 'x'.repeat(3_000_000),
  }
  expect(await scanOf(files)).toEqual({ secrets: [], patterns: [], scanned: 1, tooLarge: ['dump.sql'] })
  expect((await scanOf(files, 'dist/a.js')).secrets).toHaveLength(1)
})

const weaknesses = (path, text) => unsafeCodeIn(path, text).map(({ message }) => /CWE-(\d+)/.exec(message)[1])

test.each([
  ['a.ts', 'const a = <T>eval(input)', '95'],
  ['a.js', 'const a = `${eval(input)}`', '95'],
  ['A.JS', "node.innerHTML = '<b>' + name", '79'],
  ['a.js', 'node.innerHTML += `<b>${name}</b>`', '79'],
  ['a.tsx', 'const a = <p dangerouslySetInnerHTML={{ __html: text }} />', '79'],
  ['a.jsx', 'const a = <p innerHTML={text} />', '79'],
  ['a.mjs', "import { exec } from 'node:child_process'\nexec(`ls ${folder}`)", '78'],
  ['a.js', 'db.query(\n  `SELECT * FROM users WHERE id = ${id}`)', '89'],
  ['a.js', "db.run('delete from users where id = ' + id)", '89'],
  ['a.js', 'new Agent({ rejectUnauthorized: false })', '295'],
  ['a.js', "createHash('md5')", '328'],
  ['a.py', 'db.execute(f"select * from users where id = {id}")', '89'],
  ['a.py', 'db.execute("select * from users where id = %s" % id)', '89'],
  ['a.py', 'os.system("ls {}".format(folder))', '78'],
  ['a.py', 'yaml.load(text)', '502'],
])('in %s, %j is CWE-%s', (path, text, weakness) => expect(weaknesses(path, text)).toEqual([weakness]))

test.each([
  ['a.js', '// eval(input)\n/* node.innerHTML = a */'],
  ['a.js', "const advice = ['never eval(input)', `nor eval(this)`]"],
  ['a.js', "node.innerHTML = ''; other.innerHTML = `<b>\\n</b>`; node.innerHTML === a"],
  ['a.js', "require('child_process'); /a/.exec(text); model.eval(x)"],
  ['a.js', "db.query('SELECT * FROM users WHERE id = $1', [id])"],
  ['a.py', 'db.execute("select * from users where id = %s", (id,))'],
  ['a.py', '"""eval(text)"""\n# shell=True\nyaml.load(text, Loader=yaml.SafeLoader)\nmodel.eval()'],
  ['a.md', 'eval(input)'],
])('in %s, %j is harmless', (path, text) => expect(weaknesses(path, text)).toEqual([]))
