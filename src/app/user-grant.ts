import { onCleanup } from 'solid-js'
import { createFact, type Fact } from '../protocol/fact'
import { Mirror, type Access, type GrantApi } from '../protocol/files'
import { link, reconnecting, type Link } from '../protocol/rpc'
import { MAIN_COPY } from '../protocol/workspace'
import { lockProject } from '../storage/lock'
import type { OpenProject } from '../ui/project-context'
import type { WorkspaceThread } from './workspace-thread'

/** A worker that keeps crashing is not restarted in a tight loop. */
const RECONNECT_MS = 200

type UserGrant = Pick<OpenProject, 'access' | 'tree' | 'revision'> & { ready: Promise<void> }

interface Hold extends Pick<OpenProject, 'takeOver'> {
  writable: Fact<boolean>
  /** A full grant on a working copy, and its tree, for as long as the Solid owner lasts. */
  grantOn(copy: string): UserGrant
}

/** The user's own hold on a project: its lock and its grants. They outlive a crash of the worker. */
export function holdProject(project: string, thread: WorkspaceThread): Hold {
  const workspace = thread.api
  const [writable, setWritable] = createFact(false)
  const mainMirror = new Mirror()
  let isHolder = false

  async function reportLock(): Promise<void> {
    await workspace.setWritable(project, isHolder)
    setWritable(isHolder)
  }

  const lock = lockProject(project, (held) => {
    isHolder = held
    if (!held) setWritable(false)
    reportLock().catch(() => {})
  })
  onCleanup(() => {
    workspace
      .close(project)
      .finally(lock.release)
      .catch(() => {})
  })

  function grantOn(copy: string): UserGrant {
    // So that opening a branch costs its difference from the main copy.
    const mirror = copy === MAIN_COPY ? mainMirror : mainMirror.fork()
    const [tree, setTree] = createFact(mirror.tree)
    const [revision, setRevision] = createFact(0)
    const spec = { id: crypto.randomUUID(), project, copy, seesSecrets: true }
    const closed = new AbortController()

    async function connect(): Promise<Link<GrantApi>> {
      await lock.decided
      closed.signal.throwIfAborted()
      await reportLock()
      const grant = link<GrantApi>(await workspace.grant({ ...spec, rights: { access: 'write' } }))
      const follow = async () => {
        setTree(await mirror.sync(grant.api.files))
        setRevision(revision() + 1)
      }
      // Both end by rejecting, when the grant ends or the worker crashes.
      grant.api.files.watch(() => void follow().catch(() => {}), closed.signal).catch(() => {})
      await follow()
      return grant
    }
    let connection = connect()

    const stopListening = thread.onCrash(() => {
      connection.then((grant) => grant.close('The storage thread restarted. Try again.')).catch(() => {})
      connection = new Promise((done) => setTimeout(done, RECONNECT_MS)).then(connect)
    })
    onCleanup(() => {
      stopListening()
      closed.abort()
      connection.then(() => workspace.revoke(spec.id)).catch(() => {})
    })

    const access: Access = reconnecting(async () => (await connection).api)
    return { access, tree, revision, ready: connection.then(() => {}) }
  }

  return { writable, takeOver: lock.takeOver, grantOn }
}
