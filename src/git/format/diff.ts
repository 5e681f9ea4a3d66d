import { Buffer } from 'buffer'
import { encodeText, isBinary } from '../../fs/text'
import { changedRegions, splitLines } from '../../fs/line-diff'
import { readBlob, shortId } from '../objects'
import type { FileChange } from '../renames'
import type { Repository } from '../repository'
import { isRegular, OCTAL_MODES, type Item } from '../trees'
import { formatHunks } from './hunks'
import { asLines, describeRename, type Quote } from './paths'

const STAT_WIDTH = 80

export type DiffPart = 'patch' | 'stat' | 'shortstat' | 'numstat' | 'summary' | 'name-only' | 'name-status'

export interface DiffStyle {
  parts: readonly DiffPart[]
  quote: Quote
  context?: number
}

interface FileDiff extends FileChange {
  /** Set for a binary file. */
  sizes?: [before: number, after: number]
  /** One character for each byte. */
  hunks: string
  added: number
  removed: number
}

export function letterOf({ before, after, rename }: FileChange): 'A' | 'D' | 'M' | 'R' | 'T' {
  if (!before || !after) return before ? 'D' : 'A'
  if (rename) return 'R'
  return before.mode === after.mode || (isRegular(before) && isRegular(after)) ? 'M' : 'T'
}

export async function formatDiff(
  repo: Repository,
  changes: readonly FileChange[],
  style: DiffStyle,
): Promise<string> {
  const { parts, quote, context } = style
  if (changes.length === 0 || parts.length === 0) return ''
  if (parts.includes('name-only')) return asLines(changes.map(({ path }) => quote(path)))
  if (parts.includes('name-status')) return asLines(changes.map((change) => nameStatus(change, quote)))

  const files: FileDiff[] = []
  for (const change of changes) files.push(await compare(repo, change, context))
  const counts = asLines([
    ...(parts.includes('numstat') ? files.map((file) => numstat(file, quote)) : []),
    ...(parts.includes('stat') ? statRows(files, quote) : []),
    ...(parts.includes('stat') || parts.includes('shortstat') ? [totals(files)] : []),
    ...(parts.includes('summary') ? changes.flatMap((change) => summary(change, quote)) : []),
  ])
  if (!parts.includes('patch')) return counts

  let patches = ''
  for (const file of files) {
    // Git shows a file that became a link as one deleted and one added.
    const halves =
      letterOf(file) === 'T'
        ? [
            { ...file, after: undefined },
            { ...file, before: undefined },
          ]
        : []
    for (const half of halves) patches += patch(await compare(repo, half, context), quote)
    if (halves.length === 0) patches += patch(file, quote)
  }
  return counts ? `${counts}\n${patches}` : patches
}

export async function contentOf(repo: Repository, item: Item | undefined): Promise<Uint8Array> {
  if (!item) return new Uint8Array()
  return item.mode === 'submodule' ? encodeText(`Subproject commit ${item.id}\n`) : readBlob(repo, item.id)
}

async function compare(repo: Repository, change: FileChange, context: number | undefined): Promise<FileDiff> {
  const plain = { path: change.path, before: change.before, after: change.after, rename: change.rename }
  const unchanged = { ...plain, hunks: '', added: 0, removed: 0 }
  if (change.before?.id === change.after?.id) return unchanged
  const [old, current] = [await contentOf(repo, change.before), await contentOf(repo, change.after)]
  if (isBinary(old) || isBinary(current)) return { ...unchanged, sizes: [old.length, current.length] }

  // One character a byte, so that a BOM, or a byte that is not UTF-8, is a difference like any other.
  const [before, after] = [
    splitLines(Buffer.from(old).toString('latin1')),
    splitLines(Buffer.from(current).toString('latin1')),
  ]
  const regions = changedRegions(before, after)
  return {
    ...plain,
    hunks: formatHunks(before, after, regions, context),
    added: regions.reduce((sum, { start, end }) => sum + end - start, 0),
    removed: regions.reduce((sum, { from, to }) => sum + to - from, 0),
  }
}

function patch({ path, before, after, rename, sizes, hunks }: FileDiff, quote: Quote): string {
  const [a, b] = [quote(`a/${rename?.from ?? path}`), quote(`b/${path}`)]
  const [oldMode, newMode] = [before, after].map((item) => item && OCTAL_MODES[item.mode])
  const lines = [`diff --git ${a} ${b}`]
  if (!before) lines.push(`new file mode ${newMode}`)
  else if (!after) lines.push(`deleted file mode ${oldMode}`)
  else if (oldMode !== newMode) lines.push(`old mode ${oldMode}`, `new mode ${newMode}`)
  if (rename) {
    lines.push(
      `similarity index ${rename.similarity}%`,
      `rename from ${quote(rename.from)}`,
      `rename to ${quote(path)}`,
    )
  }
  if (before?.id === after?.id) return asLines(lines)

  const ids = [before, after].map((item) => shortId(item?.id ?? '0000000')).join('..')
  lines.push(`index ${ids}${oldMode === newMode ? ` ${oldMode}` : ''}`)
  const [from, to] = [before ? a : '/dev/null', after ? b : '/dev/null']
  if (sizes) lines.push(`Binary files ${from} and ${to} differ`)
  const ended = (name: string) => (name.includes(' ') ? `${name}\t` : name)
  if (hunks) lines.push(`--- ${ended(from)}`, `+++ ${ended(to)}`)
  return asLines(lines) + Buffer.from(hunks, 'latin1').toString()
}

function nameStatus(change: FileChange, quote: Quote): string {
  const { path, rename } = change
  const from = rename ? `${String(rename.similarity).padStart(3, '0')}\t${quote(rename.from)}` : ''
  return `${letterOf(change)}${from}\t${quote(path)}`
}

function nameOf({ path, rename }: FileChange, quote: Quote): string {
  if (!rename) return quote(path)
  const isPlain = quote(path) === path && quote(rename.from) === rename.from
  return isPlain ? describeRename(rename.from, path) : `${quote(rename.from)} => ${quote(path)}`
}

const numstat = (file: FileDiff, quote: Quote): string =>
  `${file.sizes ? '-\t-' : `${file.added}\t${file.removed}`}\t${nameOf(file, quote)}`

/** Git shares 80 columns between the names and the bars, and scales the bars to fit. */
function statRows(files: readonly FileDiff[], quote: Quote): string[] {
  const largest = (measure: (file: FileDiff) => number) =>
    files.reduce((most, file) => Math.max(most, measure(file)), 0)
  const sizeNote = ({ sizes }: FileDiff) => (sizes ? `${sizes[0]} -> ${sizes[1]} bytes` : '')
  const most = largest(({ added, removed }) => added + removed)
  const countWidth = Math.max(
    String(most).length,
    largest(({ sizes }) => (sizes ? 3 : 0)),
  )
  const room = STAT_WIDTH - countWidth - 6
  let nameWidth = largest((file) => nameOf(file, quote).length)
  let barWidth = Math.max(
    most,
    largest((file) => sizeNote(file).length),
  )
  if (nameWidth + barWidth > room) {
    barWidth = Math.min(barWidth, Math.max(6, (STAT_WIDTH * 3) / 8 - countWidth - 6))
    if (nameWidth > room - barWidth) nameWidth = room - barWidth
    else barWidth = room - nameWidth
  }
  const scale = (count: number) =>
    most <= barWidth || !count ? count : 1 + Math.floor((count * (barWidth - 1)) / most)

  return files.map((file) => {
    const { added, removed, sizes } = file
    const name = nameOf(file, quote)
    const shown =
      name.length > nameWidth ? `...${name.slice(3 - nameWidth).replace(/^[^/]*(?=\/)/, '')}` : name
    const total = Math.max(scale(added + removed), added && removed ? 2 : 0)
    const pluses = added < removed ? scale(added) : total - scale(removed)
    const bar = sizes ? sizeNote(file) : '+'.repeat(pluses) + '-'.repeat(total - pluses)
    return ` ${shown.padEnd(nameWidth)} | ${String(sizes ? 'Bin' : added + removed).padStart(countWidth)} ${bar}`.trimEnd()
  })
}

function totals(files: readonly FileDiff[]): string {
  const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`
  const sum = (side: 'added' | 'removed') => files.reduce((total, file) => total + file[side], 0)
  const [added, removed] = [sum('added'), sum('removed')]
  const insertions = added || !removed ? `, ${counted(added, 'insertion')}(+)` : ''
  const deletions = removed || !added ? `, ${counted(removed, 'deletion')}(-)` : ''
  return ` ${counted(files.length, 'file')} changed${insertions}${deletions}`
}

function summary(change: FileChange, quote: Quote): string[] {
  const { before, after, rename } = change
  const name = nameOf(change, quote)
  if (!before || !after)
    return [` ${after ? 'create' : 'delete'} mode ${OCTAL_MODES[(after ?? before)!.mode]} ${name}`]
  const modes = ` mode change ${OCTAL_MODES[before.mode]} => ${OCTAL_MODES[after.mode]}`
  return [
    ...(rename ? [` rename ${name} (${rename.similarity}%)`] : []),
    ...(before.mode === after.mode ? [] : [rename ? modes : `${modes} ${name}`]),
  ]
}
