import { decodeText } from '../../fs/text'
import { formatDate } from '../format/commit'
import { asLines } from '../format/paths'
import { commitNamed, commitReader } from '../history'
import { changedRegions, splitLines } from '../../fs/line-diff'
import { readBlob, signature, type Commit } from '../objects'
import { workingItem } from '../staging'
import { fileAt, isRegular } from '../trees'
import type { LocalCommand } from './invocation'

/** A version of the file, and which of its lines still need an origin: from its line to the final one. */
interface Suspect {
  commit: Commit
  blob: string
  lines: Map<number, number>
}

export const blame: LocalCommand = async (repo, call) => {
  const path = call.resolve(call.paths.at(-1) ?? '')
  const revision = call.paths.at(-2)
  const start = await commitNamed(repo, revision ?? 'HEAD')
  const committed = repo.hides?.(path) ? undefined : await fileAt(repo, start.tree, path)
  if (!committed || !isRegular(committed)) throw new Error(`no such path '${path}' in ${revision ?? 'HEAD'}`)

  const linesOf = async (id: string) => splitLines(decodeText(await readBlob(repo, id)))
  const blob = (revision ? committed : ((await workingItem(repo, path, committed)) ?? committed)).id
  const text = await linesOf(blob)
  const author = { ...(await signature(repo)), name: 'Not Committed Yet' }
  const uncommitted = { ...start, id: '0'.repeat(40), parent: [start.id], author }

  const read = await commitReader(repo)
  const origins: Commit[] = []
  const suspects: Suspect[] = [
    { commit: uncommitted, blob, lines: new Map(text.map((_, line) => [line, line])) },
  ]
  for (let suspect = suspects.pop(); suspect; suspect = suspects.pop()) {
    call.signal.throwIfAborted()
    const { lines } = suspect
    for (const commit of await Promise.all(suspect.commit.parent.map(read))) {
      const older = await fileAt(repo, commit.tree, path)
      if (!older || !isRegular(older)) continue
      const passed =
        older.id === suspect.blob
          ? takeAll(lines)
          : takeUnchanged(lines, await linesOf(older.id), await linesOf(suspect.blob))
      if (passed.size > 0) suspects.push({ commit, blob: older.id, lines: passed })
    }
    for (const line of lines.values()) origins[line] = suspect.commit
  }

  const range = /^(\d*)(?:,(\+?)(\d*))?$/.exec(call.value('L') ?? '')
  if (!range) throw new Error('-L takes line numbers here, as in -L 10,20')
  const first = Number(range[1] || 1)
  const shown = origins.slice(first - 1, range[3] ? Number(range[3]) + (range[2] ? first - 1 : 0) : undefined)
  const nameWidth = shown.reduce((widest, origin) => Math.max(widest, origin.author.name.length), 0)
  return asLines(
    shown.map((origin, offset) => {
      const id = (origin.parent.length > 0 ? origin.id : `^${origin.id}`).slice(0, 8)
      const who = call.has('s')
        ? ''
        : `(${origin.author.name.padEnd(nameWidth)} ${formatDate(origin.author, 'iso')} `
      const number = String(first + offset).padStart(String(first + shown.length - 1).length)
      return `${id} ${who}${number}) ${text[first + offset - 1]!.replace(/\n$/, '')}`
    }),
  )
}

function takeAll(lines: Map<number, number>): Map<number, number> {
  const taken = new Map(lines)
  lines.clear()
  return taken
}

/** Removes the lines that the older version has too, and returns them by their place there. */
function takeUnchanged(lines: Map<number, number>, older: string[], newer: string[]): Map<number, number> {
  const taken = new Map<number, number>()
  let [oldLine, line] = [0, 0]
  const last = { start: newer.length, end: 0, to: 0 }
  for (const { start, end, to } of [...changedRegions(older, newer), last]) {
    for (; line < start; line++, oldLine++) {
      if (lines.has(line)) taken.set(oldLine, lines.get(line)!)
      lines.delete(line)
    }
    ;[oldLine, line] = [to, end]
  }
  return taken
}
