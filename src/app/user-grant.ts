import { batch, createSignal, onCleanup } from 'solid-js'
import { Tree } from '../fs/tree'
import { Mirror, type Access, type GrantApi } from '../protocol/files'
import { link, reconnecting, type Link } from '../protocol/rpc'
import { MAIN_COPY } from '../protocol/workspace'
import { lockProject } from '../storage/lock'
import type { OpenProject } from '../ui/project-context'
import type { WorkspaceThread } from './workspace-thread'

/** A worker that keeps crashing is not restarted in a tight loop. */
const RECONNECT_MS = 200

type UserGrant = Pick<OpenProject, 'access' | 'tree' | 'revision' | 'writable' | 'takeOver'> & {
  ready: Promise<void>
}

/** The user's own hold on a project: its lock, a full grant, and the tree. It outlives a crash of the worker. */
export function holdProject(project: string, thread: WorkspaceThread): UserGrant {
  const workspace = thread.api
  const [tree, setTree] = createSignal(Tree.empty)
  const [revision, setRevision] = createSignal(0)
  const [writable, setWritable] = createSignal(false)
  const mirror = new Mirror()
  const closed = new AbortController()
  let isHolder = false

  async function reportLock(): Promise<void> {
    await workspace.setWritable(project, isHolder)
    setWritable(isHolder)
  }

  async function connect(): Promise<Link<GrantApi>> {
    await lock.decided
    await reportLock()
    const spec = { id: crypto.randomUUID(), project, copy: MAIN_COPY, seesSecrets: true }
    const grant = link<GrantApi>(await workspace.grant({ ...spec, rights: { access: 'write' } }))
    const follow = async () => {
      const latest = await mirror.sync(grant.api.files)
      batch(() => [setTree(latest), setRevision((count) => count + 1)])
    }
    // Both end by rejecting, when the project closes or the worker crashes.
    grant.api.files.watch(() => void follow().catch(() => {}), closed.signal).catch(() => {})
    await follow()
    return grant
  }

  const lock = lockProject(project, (held) => {
    isHolder = held
    if (!held) setWritable(false)
    reportLock().catch(() => {})
  })
  let connection = connect()

  const stopListening = thread.onCrash(() => {
    connection.then((grant) => grant.close('The storage thread restarted. Try again.')).catch(() => {})
    connection = new Promise((done) => setTimeout(done, RECONNECT_MS)).then(connect)
  })
  onCleanup(() => {
    stopListening()
    closed.abort()
    workspace
      .close(project)
      .finally(lock.release)
      .catch(() => {})
  })

  const access: Access = reconnecting(async () => (await connection).api)
  return { access, tree, revision, writable, takeOver: lock.takeOver, ready: connection.then(() => {}) }
}
