import type { Write } from '../../fs/change'
import type { Entry } from '../../fs/entry'
import { isBinary, plainText, plural } from '../../fs/text'
import { countChangedLines } from '../../fs/unified-diff'
import type { Effect } from '../../modes/effect'
import type { ProposedDiff } from '../../protocol/agent'
import type { PreparedCall, ToolContext } from '../tool'
import { problemsCaused } from './problems-caused'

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
    const [changes, problems] = await Promise.all([storing, problemsCaused(diffs, storing, context)])
    // The model knows a file that it has edited only if it knew the file before.
    const known = changes.filter(({ path, before }) => !before || context.seen(path) === before.hash)
    const seen = Object.fromEntries(known.flatMap(({ path, after }) => (after ? [[path, after.hash]] : [])))
    const files = proposals.length > 1 ? `${plural(proposals.length, 'file')}, ` : ''
    const summary = `${files}+${total('added')} −${total('removed')}`
    return { text: [report, problems].filter(Boolean).join('\n'), summary, changes, seen }
  }
  return { effects, diffs, run }
}

const shownText = (bytes: Uint8Array | undefined): string | undefined =>
  bytes && !isBinary(bytes) ? plainText(bytes) : undefined

export async function load(entry: Entry, { access }: ToolContext): Promise<Loaded> {
  return { entry, bytes: (await access.files.blobs([entry.hash]))[0]! }
}
