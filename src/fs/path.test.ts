import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { extension, normalizePath, workingPath } from './path'
import { isSecretPath } from './secrets'

test.each([
  ['./src//a.ts', 'src/a.ts'],
  ['src\\lib\\a.ts', 'src/lib/a.ts'],
  ['src/x/../a.ts', 'src/a.ts'],
  ['.', ''],
  ['/', ''],
  ['my notes/é.md', 'my notes/é.md'],
])('%j is the project path %j', (written, path) => expect(normalizePath(written)).toBe(path))

test.each(['../x', 'a/../../x', '/etc/passwd', 'C:\\x', '~/x', '..\\x'])(
  '%j is outside the project',
  (path) => expect(() => normalizePath(path)).toThrow('outside the project'),
)

test.each(['.git', '.git/config', 'a/../.git/HEAD', '.GIT/config', 'vendor/.git/x', '.git./x', 'git~1/x'])(
  '%j is inside .git',
  (path) => expect(() => workingPath(path)).toThrow('inside .git'),
)

test('names that only start with .git are ordinary', () =>
  expect(['.gitignore', '.github/ci.yml'].map(workingPath)).toEqual(['.gitignore', '.github/ci.yml']))

test('a path past the limits of length or depth is refused', () => {
  expect(normalizePath('a/'.repeat(200))).toHaveLength(399)
  expect(() => normalizePath('a/'.repeat(201))).toThrow('200 folders')
  expect(() => normalizePath('a'.repeat(1e6))).toThrow('4096 characters')
  expect(() => normalizePath('a\0b')).toThrow('control character')
})

test('whatever is accepted as a working path has no way out of the project', async () => {
  const piece = fc.constantFrom('..', '.', '/', '\\', '.git', 'a', ' ', 'é', ':', 'C', '~')
  const accepted = (written) => {
    try {
      return [workingPath(written)]
    } catch {
      return []
    }
  }
  const samples = await fc.sample(fc.string({ unit: piece, maxLength: 8 }), { seed: 1, numRuns: 5000 })
  const paths = samples.flatMap(accepted).filter(Boolean)
  expect(paths.length).toBeGreaterThan(1000)
  expect(
    paths.filter((path) => path.split('/').some((name) => ['', '.', '..', '.git'].includes(name))),
  ).toEqual([])
})

test('a dotfile has no extension', () =>
  expect(['a.TS', '.env', 'a/.env', 'a.b/c'].map(extension)).toEqual(['ts', '', '', '']))

test('secret files are known by name, and their templates are not secret', () => {
  expect(['.env', 'api/.env.local', '.ENV', 'id_rsa', 'tls/server.pem'].every(isSecretPath)).toBe(true)
  expect(['.env.example', 'env.ts', 'id_rsa.pub', 'src/secrets.ts', 'src/.env.d/a'].some(isSecretPath)).toBe(
    false,
  )
})
