import 'fake-indexeddb/auto'
import { onTestFinished } from 'vitest'
import { Mirror } from '../protocol/files'
import { link } from '../protocol/rpc'
import { openDatabase } from '../storage/database'
import { Project } from './project'
import { GIT_DIR } from './volumes'
import { createWorkspace } from './workspace'

/** A stored project, with the real workspace over it. `files` maps paths to strings or bytes. */
export async function storedProject(files) {
  const db = await openDatabase(crypto.randomUUID())
  const workspace = createWorkspace(Promise.resolve(db))
  const source = {
    kind: 'files',
    files: Object.entries(files).map(([path, it]) => ({ path, content: new Blob([it]) })),
  }
  const { project } = await workspace.create('test', source, () => {}, new AbortController().signal)
  await workspace.setWritable(project.id, true)
  onTestFinished(() => workspace.close(project.id))

  const port = (rights, { id = crypto.randomUUID(), ...more } = {}) =>
    workspace.grant({ id, project: project.id, copy: 'main', rights, seesSecrets: false, ...more })
  const grant = async (rights, more) => link(await port(rights, more)).api

  /** The project as a new tab would find it. */
  async function reopened(id = project.id) {
    const fresh = new Project(db, id)
    await fresh.catchUp()
    return fresh
  }

  return {
    db,
    workspace,
    id: project.id,
    port,
    grant,
    user: await grant({ access: 'write' }, { seesSecrets: true }),
    reopened,
    async texts(id = project.id) {
      const fresh = await reopened(id)
      const read = async ([path, { hash }]) => [path, String(Buffer.from(await fresh.blobs.get(hash)))]
      return Object.fromEntries(await Promise.all(fresh.tree('main').files().map(read)))
    },
    /** Equal only while nothing stored has changed, `.git` included. */
    async fingerprint() {
      const fresh = await reopened()
      return JSON.stringify([
        await db.get('projects', project.id),
        fresh.tree('main').entries(),
        fresh.tree(GIT_DIR).entries(),
      ])
    },
  }
}

export const put = (access, path, text) =>
  access.files.apply([{ path, content: text === null ? null : new TextEncoder().encode(text) }])

export const visiblePaths = async (access) =>
  (await new Mirror().sync(access.files))
    .files()
    .map(([path]) => path)
    .sort()
