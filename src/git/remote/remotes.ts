import { listRemotes as readRemotes } from 'isomorphic-git'
import { readConfig, writeConfig, type Repository } from '../repository'

export interface NamedRemote {
  name: string
  url: string
}

export const listRemotes = async (repo: Repository): Promise<NamedRemote[]> =>
  (await readRemotes(repo.iso)).map(({ remote, url }) => ({ name: remote, url }))

/** Returns git's words for it. */
export async function setUpstream(
  repo: Repository,
  local: string,
  upstream: { remote: string; branch: string } | undefined,
): Promise<string> {
  if (!upstream && !(await readConfig(repo, `branch.${local}.remote`))) return ''
  await writeConfig(repo, `branch.${local}.remote`, upstream?.remote)
  await writeConfig(repo, `branch.${local}.merge`, upstream && `refs/heads/${upstream.branch}`)
  return upstream ? `branch '${local}' set up to track '${upstream.remote}/${upstream.branch}'.\n` : ''
}
