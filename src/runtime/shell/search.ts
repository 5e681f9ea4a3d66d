import type { Entry } from '../../fs/entry'
import type { LineMatch, LineMatcher } from '../../fs/grep'
import { SearchableFiles } from '../../fs/ignore'
import { TextCache } from '../../fs/text-cache'
import type { Tree } from '../../fs/tree'
import type { Access } from '../../protocol/files'

export type Listing = readonly (readonly [path: string, entry: Entry])[]

/** The decoded files and listings that make a second search quick. */
export class SearchCache {
  readonly texts = new TextCache()
  readonly unignored = new SearchableFiles()
  private last: { tree: Tree; root: string; listing: Listing } | undefined

  /** Every file at or below `root`, sorted by path. */
  all(tree: Tree, root: string): Listing {
    if (this.last?.tree !== tree || this.last.root !== root) {
      const listing = tree.files(root).sort(([a], [b]) => (a < b ? -1 : 1))
      if (root === '') this.texts.prune(listing.map(([, entry]) => entry))
      this.last = { tree, root, listing }
    }
    return this.last.listing
  }

  load(listing: Listing, files: Access['files']): Promise<void> {
    return this.texts.load(
      listing.map(([, entry]) => entry),
      files.blobs,
    )
  }
}

export interface Format {
  shows: 'lines' | 'names' | 'counts' | 'nonzero-counts' | 'nothing'
  withNames: boolean
  withNumbers: boolean
  before: number
  after: number
  /** The most matching lines to take from one file. */
  most: number
  coloured: boolean
}

/** The output of grep for these files, and whether any line matched. */
export function formatMatches(
  files: Iterable<[name: string, text: string]>,
  matcher: LineMatcher,
  format: Format,
): { output: string; found: boolean } {
  const { shows, withNames, before, after } = format
  const parts: string[] = []
  let found = false
  for (const [name, text] of files) {
    const most = shows === 'names' || shows === 'nothing' ? 1 : format.most
    const matches: LineMatch[] = []
    for (const match of matcher.lines(text)) if (matches.push(match) === most) break
    if (matches.length === 0 && shows !== 'counts') continue
    found ||= matches.length > 0
    if (shows === 'nothing') break
    if (shows === 'names') parts.push(`${name}\n`)
    else if (shows === 'lines') parts.push(formatLines(name, text, matches, format))
    else parts.push(`${withNames ? `${name}:` : ''}${matches.length}\n`)
  }
  return { output: parts.join(shows === 'lines' && before + after > 0 ? '--\n' : ''), found }
}

function formatLines(name: string, text: string, matches: LineMatch[], format: Format): string {
  const { withNames, withNumbers, before, after } = format
  const paint = (colour: number, part: string | number) =>
    format.coloured ? `\x1b[${colour}m${part}\x1b[0m` : part
  const label = (line: number, mark: string) =>
    `${withNames ? paint(35, name) + mark : ''}${withNumbers ? paint(32, line) + mark : ''}`
  const matching = ({ line, lineStart, lineEnd, start, end }: LineMatch) => {
    const whole = text.slice(lineStart, lineEnd)
    return `${label(line, ':')}${whole.slice(0, start)}${paint(31, whole.slice(start, end))}${whole.slice(end)}\n`
  }
  if (before + after === 0) return matches.map(matching).join('')

  const lines = text.replace(/\n$/, '').split('\n')
  let output = ''
  let shown = 0
  for (const [index, match] of matches.entries()) {
    const first = Math.max(shown + 1, match.line - before)
    if (shown > 0 && first > shown + 1) output += '--\n'
    shown = Math.min(match.line + after, lines.length, (matches[index + 1]?.line ?? Infinity) - 1)
    for (let line = first; line <= shown; line++) {
      output += line === match.line ? matching(match) : `${label(line, '-')}${lines[line - 1]}\n`
    }
  }
  return output
}
