import { newHost, type FirstUse } from './first-use'
import type { Access } from './files'
import { gitEffects, parseGitCommand } from './git-command-line'
import { parseRemoteUrl } from './git-url'

/** The hosts that a git command may reach. A fetch names none, and a remote may have come with an import. */
export async function hostsOfGit(args: string[], git: Access['git']): Promise<FirstUse[]> {
  const effects = gitEffects(args)
  const named = effects.filter((effect) => effect.kind === 'first-use')
  if (effects.length === 0 || !/^(fetch|pull)$/.test(parseGitCommand(args).name)) return named
  const { remotes } = await git.refs()
  const hosts = remotes.flatMap(({ url }) => parseRemoteUrl(url)?.host ?? [])
  return [...named, ...hosts.map((host) => newHost(host))]
}
