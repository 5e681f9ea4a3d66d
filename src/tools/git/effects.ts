import type { Effect } from '../../modes/effect'

export function gitEffects(args: readonly string[]): Effect[] {
  return ['status', 'diff', 'log', 'show'].includes(args[0] ?? '')
    ? []
    : [{ kind: 'git', command: `git ${args.join(' ')}` }]
}
