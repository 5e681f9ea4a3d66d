import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { nativeNpmIn } from '../../../e2e/support/registry'
import { storedProject } from '../../workspace/workspace.fixture'
import { runNpm } from './npm'

/** Node has no Cache Storage. */
export function memoryCache() {
  const held = new Map()
  return {
    match: async (key) => held.get(key)?.clone(),
    put: async (key, response) => void held.set(key, response),
    delete: async (key) => held.delete(key),
  }
}

/** A stored project with the embedded npm over it. An object among `files` is written as JSON. */
export async function npmProject(url, files, cache = memoryCache()) {
  const asText = (it) => (typeof it === 'string' ? it : `${JSON.stringify(it, null, 2)}\n`)
  const project = await storedProject(
    Object.fromEntries(Object.entries(files).map(([path, it]) => [path, asText(it)])),
  )
  return {
    ...project,
    async npm(line, { cwd = '/project', access = project.user } = {}) {
      let output = ''
      const invocation = { argv: ['npm', ...line.split(' ')], cwd }
      const code = await runNpm(
        invocation,
        access.files,
        { url, cache, onContact() {} },
        (_, text) => (output += text),
      )
      return { code, output }
    },
    json: async (path) => JSON.parse((await project.texts())[path]),
    /** Each installed package as `folder>nested@version`. */
    async installed() {
      return Object.entries(await project.texts())
        .filter(([path]) => /node_modules\/(@[^/]+\/)?[^/]+\/package\.json$/.test(path))
        .map(
          ([path, text]) =>
            `${path.slice(13, -13).replaceAll('/node_modules/', '>')}@${JSON.parse(text).version}`,
        )
        .sort()
    },
  }
}

/** The real npm, in a folder of these files, against the same registry. */
export function nativeNpm(url, files) {
  const folder = mkdtempSync(join(tmpdir(), 'latch-npm-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const [path, text] of Object.entries(files)) writeFileSync(join(folder, path), text)
  return {
    run: (line) => nativeNpmIn(folder, url, line),
    read: (path) => readFileSync(join(folder, path), 'utf8'),
  }
}
