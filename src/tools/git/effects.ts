import type { Effect } from '../../modes/effect'
import { gitEffects, parseGitCommand } from '../../protocol/git-command-line'
import { parseRemoteUrl } from '../../protocol/git-url'
import type { ToolContext } from '../tool'

export { gitEffects }

/** A fetch names no host, and the remote's address may have come with an imported repository. */
export async function fetchEffects(commands: string[][], { access }: ToolContext): Promise<Effect[]> {
  const fetches = (args: string[]) =>
    gitEffects(args).length > 0 && /^(fetch|pull)$/.test(parseGitCommand(args).name)
  if (!commands.some(fetches)) return []
  const { remotes } = await access.git.refs()
  return remotes
    .flatMap(({ url }) => parseRemoteUrl(url)?.host ?? [])
    .map((host) => ({ kind: 'first-use', key: `host:${host}`, what: `contact ${host}` }))
}
