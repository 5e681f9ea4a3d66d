// Files as people really save them give the same result as clean ones, or a message that names the cause.
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { nativeRepository } from '../../e2e/support/git'
import { newRules } from '../chat/rules'
import { createLanguage } from '../code/language/language'
import { Mirror } from '../protocol/files'
import { readInventory } from '../runtime/audit/inventory'
import { moduleFilesOf } from '../runtime/compile/module-files'
import { Resolver } from '../runtime/compile/resolver'
import { importFolder, openProject, temporary } from '../workspace/git.fixture'
import { storedProject } from '../workspace/workspace.fixture'
import { agentOn, call } from './agent.fixture'
import { shellOn } from './shell.fixture'

const CLEAN = {
  'AGENTS.md': '# Rules\nSay café.\n',
  '.gitignore': 'dist/\n*.log\n!keep.log\nrésumé.txt\n',
  'package.json':
    '{\n  "scripts": { "hi": "echo héllo" },\n  "imports": { "#price": "./café/price.ts" }\n}\n',
  'package-lock.json':
    '{\n  "lockfileVersion": 3,\n  "packages": { "node_modules/cart": { "version": "1.2.3" } }\n}\n',
  'tsconfig.json': '{\n  // Shared with the server\n  "extends": ["./config/app"],\n}\n',
  'config/app.json': '{\n  "extends": "./base.json",\n  "compilerOptions": { "module": "Preserve" }\n}\n',
  'config/base.json': '{\n  "compilerOptions": { "lib": ["ES5"], "paths": { "@/*": ["../café/*"] } }\n}\n',
  'café/price.ts': 'export const price =\n  100\n',
  'cart.ts': "import { price } from '@/price'\nexport const total: string = price\n",
  'dist/a': '',
  'a.log': '',
  'keep.log': '',
  'résumé.txt': '',
}

const treeOf = ({ user }) => new Mirror().sync(user.files)
const rulesOf = async (project) => newRules([], await treeOf(project), [''], project.user.files.blobs)
const language = createLanguage()

describe.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['mixed line ends', (text) => text.replace('\n', '\r\n')],
  ['a BOM', (text) => `\uFEFF${text}`],
  ['no last line end', (text) => text.trimEnd()],
])('with %s', (_, save) => {
  const files = Object.fromEntries(Object.entries(CLEAN).map(([path, text]) => [path, save(text)]))

  test('git and search ignore the same files, and an edit changes nothing else', async () => {
    const ignored = /dist|a\.log|sum/
    const tracked = await (await shellOn(files)).sh('git ls-files')
    expect(tracked).toContain('keep.log')
    expect(tracked).not.toMatch(ignored)
    const agent = await agentOn(files)
    const edit = { path: 'café/price.ts', old_text: 'price =\n  100', new_text: 'price =\n  200' }
    const { texts } = await agent.turn('agent', [call('glob', { pattern: '**' }), call('edit_file', edit)])
    expect(texts[0].split('\n')).toEqual(
      Object.keys(files)
        .filter((path) => !ignored.test(path))
        .sort(),
    )
    expect(await agent.texts()).toEqual({ ...files, [edit.path]: files[edit.path].replace('100', '200') })
  })

  test('rules, package.json, the lockfile and tsconfig.json mean the same', async () => {
    const project = await shellOn(files)
    const grant = project.user.files
    expect((await rulesOf(project))[0].text.trim()).toBe('# Rules\nSay café.')
    expect(await project.sh('npm run hi')).toContain('\nhéllo\n')
    expect(JSON.stringify(await readInventory(grant, ''))).toContain('1.2.3')

    const resolver = new Resolver(await moduleFilesOf(await treeOf(project), grant), 'browser')
    for (const name of ['#price', '@/price'])
      expect(resolver.resolve(name, 'cart.ts', 'import')).toBe('café/price.ts')
    expect((await language.diagnostics(grant, '')).problems).toMatchObject([
      { path: 'cart.ts', line: 2, message: expect.stringContaining('TS2322') },
    ])
  })
})

test('rules and a tsconfig in UTF-16, as PowerShell writes them, are said to be unreadable', async () => {
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')
  const project = await storedProject({ 'Agents.MD': utf16('Hi.'), 'tsconfig.json': utf16('{}'), 'a.ts': '' })
  expect(await rulesOf(project)).toMatchObject([{ text: expect.stringContaining('not UTF-8') }])
  await expect(language.diagnostics(project.user.files, '')).rejects.toThrow(/tsconfig\.json .* not UTF-8/)
})

test.each([
  ['UTF-8 that is not marked, as macOS writes it', Buffer.from('café')],
  ['the code page of Windows', Buffer.from('caf\x82', 'latin1')],
])('a name in a zip may be in %s', async (_, name) => {
  const standIn = 'x'.repeat(name.length)
  const zip = Buffer.from(zipSync({ [standIn]: Buffer.from('menu') }))
  for (let at; (at = zip.indexOf(standIn)) !== -1;) name.copy(zip, at)
  const project = await openProject({ kind: 'zip', zip: new Blob([zip]) })
  expect(await project.read('café')).toBe('menu')
})

test('a repository from macOS, whose disk spells accents in two characters, is clean', async () => {
  const native = temporary(nativeRepository({ 'café/menu.txt': 'Soup', '.gitignore': 'résumé.txt\n' }))
  native.git('config', 'core.precomposeunicode', 'true')
  renameSync(join(native.path, 'café'), join(native.path, 'café'.normalize('NFD')))
  native.write({ ['résumé.txt'.normalize('NFD')]: 'Private' })
  const project = await importFolder(native)
  expect(await project.git('status --short')).toBe('')
  expect(await project.read('résumé.txt')).toBe('Private')
})
