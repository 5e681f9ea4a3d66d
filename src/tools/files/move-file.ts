import * as z from 'zod'
import { toWrites, type Change } from '../../fs/change'
import { isWithin } from '../../fs/path'
import { plural } from '../../fs/text'
import type { Effect } from '../../modes/effect'
import { defineTool } from '../tool'
import { existing, resolvePath } from './locate'

export const moveFile = defineTool({
  name: 'move_file',
  description: 'Move or rename a file or folder. `to` is the whole new path. Imports are not updated.',
  input: z.object({ from: z.string(), to: z.string() }),
  needs: 'write',
  async prepare(args, context) {
    const tree = await context.tree()
    const [from = '', to = ''] = [args.from, args.to].map((path) => resolvePath(tree, path))
    existing(tree, from)
    if (tree.stat(to))
      throw new Error(`${to || '.'} already exists. Give the whole new path, or delete it first.`)
    if (isWithin(to, from)) throw new Error(`${from || '.'} cannot be moved into itself.`)

    const moves = tree
      .entries(from)
      .map(([path, entry]) => ({ old: path, path: to + path.slice(from.length), entry }))
    const planned = moves.flatMap(({ old, path, entry }): Change[] => [
      { path: old, before: entry, after: undefined },
      { path, before: undefined, after: entry },
    ])
    return {
      effects: planned.map(({ path, after }): Effect => {
        return { kind: 'write', path, action: after ? 'create' : 'delete', changedLines: 0 }
      }),
      diffs: moves.map(({ old, path }) => ({ path, from: old, action: 'move' })),
      async run() {
        const changes = await context.access.files.apply(toWrites(planned))
        const known = moves.filter(({ old, entry }) => context.seen(old) === entry.hash)
        const seen = Object.fromEntries(known.map(({ path, entry }) => [path, entry.hash]))
        return { text: `Moved ${from} to ${to}.`, summary: plural(moves.length, 'file'), changes, seen }
      },
    }
  },
})
