import type { Effect } from '../../modes/effect'
import type { ToolContext } from '../tool'

/** What git printed. A tool runs only once its effects are approved, so it vouches for them. */
export async function runGit(
  { access, signal }: ToolContext,
  args: readonly string[],
  effects: readonly Effect[] = [],
): Promise<string> {
  const approved = effects.flatMap((effect) => (effect.kind === 'irreversible' ? [effect.what] : []))
  const { stdout, stderr, exitCode } = await access.git.command(
    { args: ['-c', 'core.quotepath=false', ...args], approved },
    signal,
  )
  const output = (stdout + stderr).trimEnd()
  if (exitCode !== 0) throw new Error(output)
  return output
}
