import { clipMiddle } from '../fs/text'
import { isReadOnly, MODES, type ModeName } from '../modes/table'
import type { EntryOf, LogEntry } from './entry'
import { planToMarkdown } from './plan'

/** For each message, by its id: what the user has done since the one before, which the model must be told. */
export function notesByMessage(entries: readonly LogEntry[]): Map<string, string[]> {
  const notes = new Map<string, string[]>()
  let since: LogEntry[] = []
  let mode: ModeName | undefined
  for (const entry of entries) {
    if (entry.type !== 'user') {
      since.push(entry)
      continue
    }
    // A plan that is sent to be built is in the text already.
    const lastEdit = entry.builds ? undefined : since.findLast(({ type }) => type === 'plan-edited')
    const told = since.filter((it) => it.type !== 'plan-edited' || it === lastEdit)
    notes.set(entry.id, [...told.flatMap(notesOn), ...switchNotes(mode, entry.mode)])
    since = []
    mode = entry.mode
  }
  return notes
}

function notesOn(entry: LogEntry): string[] {
  switch (entry.type) {
    case 'end':
      return entry.outcome.kind === 'stopped'
        ? ['The user stopped the last turn before it was finished.']
        : []
    case 'plan-edited':
      return [`The user edited the plan, which now reads:\n${planToMarkdown(entry.plan)}`]
    case 'undo':
      return [historyNote('undid', entry)]
    case 'redo':
      return [historyNote('restored', entry)]
    case 'review': {
      const verb = entry.verdict === 'rejected' ? 'undid' : 'restored'
      return entry.changes.length > 0 ? [historyNote(entry.hunk ? `${verb} part of` : verb, entry)] : []
    }
    default:
      return []
  }
}

const historyNote = (did: string, { paths }: EntryOf<'undo' | 'redo' | 'review'>): string =>
  `The user ${did} an earlier turn's changes to ${clipMiddle(paths.join(', '), 1000)}.`

function switchNotes(from: ModeName | undefined, to: ModeName): string[] {
  if (!from || from === to) return []
  const lifted = isReadOnly(from) && !isReadOnly(to) ? ' Earlier refusals no longer apply.' : ''
  return [`With this message the mode changed from ${MODES[from].label} to ${MODES[to].label}.${lifted}`]
}
