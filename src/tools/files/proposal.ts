import type { Write } from '../../fs/change'
import type { Entry } from '../../fs/entry'
import { isInNodeModules } from '../../fs/path'
import { isBinary, plainText, plural } from '../../fs/text'
import { countChangedLines } from '../../fs/unified-diff'
import type { Effect } from '../../modes/effect'
import type { ProposedDiff } from '../../protocol/agent'
import { hasSyntaxCheck, MAX_PARSED_BYTES, type CodeService, type TextEdit } from '../../protocol/code'
import type { PreparedCall, ToolContext } from '../tool'

/** Stands for the hash of a file of which the model has read only a part, and so must not replace. */
export const SEEN_IN_PART = 'part'

export interface Loaded {
  entry: Entry
  bytes: Uint8Array
}

/** A file's new content, or with `after` undefined its deletion. */
export interface Proposal {
  path: string
  before: Loaded | undefined
  after: Uint8Array | undefined
}

/**
 * Makes a call of a set of proposals. Its writes name the hashes that the diffs were made from, so
 * what the user approves is what is stored, or nothing is.
 */
export function propose(proposals: readonly Proposal[], report: string, context: ToolContext): PreparedCall {
  const diffs = proposals.map(({ path, before, after }) => ({
    path,
    action: !before ? ('create' as const) : after ? ('change' as const) : ('delete' as const),
    before: shownText(before?.bytes),
    after: shownText(after),
  })) satisfies ProposedDiff[]
  const counts = diffs.map(({ before = '', after = '' }) => countChangedLines(before, after))
  const total = (side: 'added' | 'removed') => counts.reduce((sum, count) => sum + count[side], 0)
  const effects = diffs.map(({ path, action }, index): Effect => {
    return { kind: 'write', path, action, changedLines: counts[index]!.added + counts[index]!.removed }
  })
  const writes = proposals.map(({ path, before, after }): Write => {
    return { path, content: after ?? null, expect: before?.entry.hash ?? null }
  })

  async function run() {
    const storing = context.access.files.apply(writes)
    // A failure to check an edit must not read as a failure to make it.
    const checking = context
      .service<CodeService>('code')
      .problemsCaused(diffs.flatMap(toCheck), () => storing, context.signal)
      .catch(() => '')
    const [changes, problems] = await Promise.all([storing, checking])
    // The model knows a file that it has edited only if it knew the file before.
    const known = changes.filter(({ path, before }) => !before || context.seen(path) === before.hash)
    const seen = Object.fromEntries(known.flatMap(({ path, after }) => (after ? [[path, after.hash]] : [])))
    const files = proposals.length > 1 ? `${plural(proposals.length, 'file')}, ` : ''
    const summary = `${files}+${total('added')} −${total('removed')}`
    return { text: [report, problems].filter(Boolean).join('\n'), summary, changes, seen }
  }
  return { effects, diffs, run }
}

function toCheck({ path, before, after }: ProposedDiff): TextEdit[] {
  if (!hasSyntaxCheck(path) || isInNodeModules(path)) return []
  const fits = (text = '') => text.length <= MAX_PARSED_BYTES
  return [fits(before) && fits(after) ? { path, before, after } : { path }]
}

const shownText = (bytes: Uint8Array | undefined): string | undefined =>
  bytes && !isBinary(bytes) ? plainText(bytes) : undefined

export async function load(entry: Entry, { access }: ToolContext): Promise<Loaded> {
  return { entry, bytes: (await access.files.blobs([entry.hash]))[0]! }
}
