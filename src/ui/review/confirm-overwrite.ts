import { confirm } from '../kit/confirm'

const NAMED = 10

/** Asks whether going back or forward may replace what was edited in these files since. */
export function confirmOverwrite(paths: readonly string[]): Promise<boolean> {
  const rest = paths.length > NAMED ? ` and ${paths.length - NAMED} more` : ''
  return confirm({
    title: 'Later edits are in the way',
    message: `Nothing was changed, because of edits made since to ${paths.slice(0, NAMED).join(', ')}${rest}. Overwriting replaces those edits.`,
    action: 'Overwrite',
    danger: true,
  })
}
