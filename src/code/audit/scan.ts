import { SearchableFiles } from '../../fs/ignore'
import { TextCache } from '../../fs/text-cache'
import type { ScanHit, ScanReport } from '../../protocol/audit'
import { Mirror } from '../../protocol/files'
import type { GrantFiles } from '../grant-files'
import { locate, type Fault } from '../problem'
import { unsafeCodeIn } from './patterns'
import { secretsIn } from './secrets'

const MAX_SCANNED_BYTES = 2 * 1024 * 1024

/** Read this many at a time, so that a large project is never in memory all at once. */
const BATCH_FILES = 100

/** Covers what a search covers. Secret files that the grant hides are not in its tree at all. */
export async function scan(grant: GrantFiles, root: string): Promise<ScanReport> {
  const listed = await new SearchableFiles().list(await new Mirror().sync(grant), grant.blobs, root)
  const files = listed.filter(([, { size, mode }]) => size <= MAX_SCANNED_BYTES && mode !== 'symlink')
  const tooLarge = listed.filter(([, { size }]) => size > MAX_SCANNED_BYTES).map(([path]) => path)
  const report: ScanReport = { secrets: [], patterns: [], scanned: 0, tooLarge }

  for (let start = 0; start < files.length; start += BATCH_FILES) {
    const batch = files.slice(start, start + BATCH_FILES)
    const texts = new TextCache()
    await texts.load(
      batch.map(([, entry]) => entry),
      grant.blobs,
    )
    for (const [path, { hash }] of batch) {
      const text = texts.get(hash)
      if (text === undefined) continue
      const hits = (faults: Fault[]): ScanHit[] =>
        locate(path, text, faults).map(({ line, message }) => ({ path, line, message }))
      report.secrets.push(...hits(await secretsIn(path, text)))
      report.patterns.push(...hits(unsafeCodeIn(path, text)))
      report.scanned++
    }
  }
  return report
}
