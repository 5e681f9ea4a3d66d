import type { Access } from '../protocol/files'
import type { Commit } from '../protocol/git'

/**
 * Returns a function that looks at HEAD, and calls back if it is a commit that has been made since the
 * watch began. A checkout or a reset moves HEAD too, but to a commit that is older or already seen.
 */
export function commitWatch(
  git: Pick<Access['git'], 'log'>,
  onCommit: (commit: Commit) => void,
): () => Promise<void> {
  // Git keeps whole seconds.
  const began = Math.floor(Date.now() / 1000) * 1000
  const seen = new Set<string>()
  const head = () =>
    git.log(1).then(
      ([commit]) => commit,
      () => undefined,
    )
  let looking = head().then((first) => {
    if (first) seen.add(first.id)
  })
  let waiting = false

  async function look(): Promise<void> {
    waiting = false
    const commit = await head()
    if (!commit || seen.has(commit.id)) return
    seen.add(commit.id)
    if (commit.author.at >= began) onCommit(commit)
  }

  return () => {
    if (!waiting) looking = looking.then(look)
    waiting = true
    return looking
  }
}
