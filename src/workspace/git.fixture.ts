import 'fake-indexeddb/auto'
import { lstatSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { AUTHOR, nativeFolder, nativeRepository } from '../../e2e/support/git'
import { Mirror } from '../protocol/files'
import { link } from '../protocol/rpc'
import { openDatabase } from '../storage/database'
import { createWorkspace } from './workspace'

export const NEVER = new AbortController().signal

/** A command line, with double quotes around a word that has spaces. */
export const words = (line) => line.match(/"[^"]*"|\S+/g).map((word) => word.replace(/^"(.*)"$/s, '$1'))

export const numbered = (count, changes = {}) =>
  Array.from({ length: count }, (_, n) => `${changes[n + 1] ?? `line ${n + 1}`}\n`).join('')

export function temporary(folder) {
  onTestFinished(folder.remove)
  return folder
}

export async function newWorkspace() {
  const db = await openDatabase(crypto.randomUUID())
  return { db, workspace: createWorkspace(Promise.resolve(db)) }
}

/** A project in the real workspace, and the user's git in it. */
export async function openProject(source, access = source.access) {
  const { workspace } = await newWorkspace()
  const { project, leftOut } = await workspace.create('test', source, () => {}, NEVER)
  await workspace.setWritable(project.id, true)
  onTestFinished(() => workspace.close(project.id))

  async function as(spec) {
    const usual = {
      id: crypto.randomUUID(),
      project: project.id,
      copy: 'main',
      rights: { access: 'write' },
      seesSecrets: false,
    }
    const { api } = link(await workspace.grant({ ...usual, ...spec }))
    const attempt = (line, more) => api.git.command({ args: words(line), ...more }, NEVER)
    return {
      api,
      attempt,
      /** Fails the test if git fails. */
      async git(line, more) {
        const { stdout, stderr, exitCode } = await attempt(line, more)
        expect(exitCode, `git ${line}\n${stdout}${stderr}`).toBe(0)
        return stdout.trimEnd()
      },
    }
  }

  const user = await as({ seesSecrets: true })
  user.api
    .lendGitSettings(
      () => AUTHOR,
      () => access,
      NEVER,
    )
    .catch(() => {})
  return {
    ...user,
    as,
    leftOut,
    newBranch: () => workspace.branches.create(project.id),
    write: (contents) =>
      user.api.files.apply(
        Object.entries(contents).map(([path, it]) => {
          const target = typeof it?.link === 'string' ? it.link : undefined
          const mode = target ? 'symlink' : it?.executable && 'executable'
          return {
            path,
            mode,
            content: it === null ? null : new Uint8Array(Buffer.from(target ?? it.executable ?? it)),
          }
        }),
      ),
    async read(path) {
      const file = await user.api.files.read(path)
      return file && Buffer.from(file.bytes).toString('latin1')
    },
    paths: async () =>
      (await new Mirror().sync(user.api.files))
        .files()
        .map(([path]) => path)
        .sort(),

    /** The project with its `.git`, as native git finds it. It has passed `git fsck`. */
    async exported() {
      const folder = temporary(nativeFolder())
      folder.unzip(
        new Uint8Array(await (await workspace.exportZip(project.id, { withGit: true })).arrayBuffer()),
      )
      folder.git('fsck', '--strict', '--full')
      return folder
    },
  }
}

export const importFolder = (folder, access) =>
  openProject({ kind: 'zip', zip: new Blob([folder.zip()]) }, access)

/** The same repository in Latch and on disk, so that every step can be taken in both. */
export async function twins(files, prepare = () => {}) {
  const native = temporary(nativeRepository(files))
  prepare(native)
  const latch = await importFolder(native)

  async function both(line, cwd) {
    const [ours, theirs] = [await latch.attempt(line, { cwd }), native.attempt(words(line), cwd)]
    expect(ours.exitCode === 0, `git ${line}\n${ours.stderr}${ours.stdout}\n${theirs.stderr}`).toBe(
      theirs.status === 0,
    )
    return [ours.stdout, theirs.stdout]
  }
  async function printAlike(line, cwd) {
    const [ours, theirs] = await both(line, cwd)
    expect.soft(ours, `git ${line}`).toBe(theirs)
  }

  return {
    native,
    latch,
    printAlike,
    write: (contents) => (native.write(contents), latch.write(contents)),

    /** Runs each line in both, and compares the index, the branch's tree and the working files after it. */
    async run(...lines) {
      for (const line of lines) {
        await both(line)
        for (const probe of [
          'status --porcelain -uall',
          'ls-files --stage',
          'rev-parse -q --verify HEAD^{tree}',
          'branch --show-current',
        ]) {
          const [ours, theirs] = await both(probe)
          expect(ours, `${probe} after git ${line}`).toBe(theirs)
        }
        for (const path of await latch.paths()) {
          const file = join(native.path, path)
          const content = lstatSync(file).isSymbolicLink() ? readlinkSync(file) : readFileSync(file, 'latin1')
          const withoutIds = (text) => text.replace(/^(>{7} .*?)[0-9a-f]{7}/gm, '$1')
          expect(withoutIds(await latch.read(path)), `${path} after git ${line}`).toBe(withoutIds(content))
        }
      }
    },
  }
}
