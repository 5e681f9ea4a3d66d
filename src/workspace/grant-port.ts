import { copyBlobs } from '../fs/blobs'
import { normalizePath } from '../fs/path'
import { release } from '../fs/release'
import type { Files, GrantApi } from '../protocol/files'
import { offer, untilAborted } from '../protocol/rpc'
import type { Grant } from './grant'
import { gitSettingsLender } from './lent-settings'
import type { Views } from './views'

/** A port that can do what the grant allows, and that closes when the grant is revoked. */
export function grantPort(grant: Grant, views: Views): MessagePort {
  grant.signal.throwIfAborted()
  let git: Promise<GrantApi['git']> | undefined
  const api = {
    files: filesOf(grant, views),
    get git() {
      return (git ??= import('./git-service').then(({ gitService }) => gitService(grant)))
    },
    lendGitSettings: gitSettingsLender(grant),
    share: (narrow) => grantPort(narrow ? grant.child(narrow) : grant, views),
  } satisfies Omit<GrantApi, 'git'> & { git: unknown }

  // Not at once: a write that landed just before the revocation must still be acknowledged.
  const end = () => void grant.project.storing.then(() => setTimeout(close, 0, 'The turn has ended.'))
  const { port, close } = offer(api, () => grant.signal.removeEventListener('abort', end))
  grant.signal.addEventListener('abort', end)
  return port
}

function filesOf(grant: Grant, views: Views): Files {
  const visible = () => (grant.spec.seesSecrets ? grant.tree : views.withoutSecrets(grant.tree))
  return {
    sync: (since) => views.update(visible(), since),
    async read(path) {
      const entry = visible().get(path)
      if (!entry || entry.mode === 'folder') return undefined
      return { entry, bytes: (await grant.blobs.get(entry.hash)).slice() }
    },
    async blobs(hashes) {
      // Posting a view posts its whole pack, other files and all. One shared buffer is also the quickest to post.
      const { copies, whole } = await copyBlobs(grant.blobs, hashes)
      // The answer is posted, and so copied, before this task ends.
      setTimeout(release, 0, whole)
      return hashes.map((hash) => copies.get(hash)!)
    },
    apply(writes) {
      const normal = writes.map((write) => ({ ...write, path: normalizePath(write.path) }))
      if (normal.some(({ path }) => path === '')) throw new Error("The project's root cannot be written to.")
      return grant.change(({ files }) => files.apply(normal))
    },
    async watch(onChange, signal) {
      const stop = grant.onChange(onChange)
      await untilAborted(signal)
      stop()
    },
  }
}
