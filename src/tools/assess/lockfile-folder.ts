import * as z from 'zod'
import { dirname } from '../../fs/path'
import { existing, followLinks } from '../files/locate'
import type { ToolContext } from '../tool'

export const lockfileInput = z.object({
  path: z.string().optional().describe('The folder of package-lock.json, if not the root'),
})

/** Models often name the lockfile itself. */
export async function lockfileFolder(written: string | undefined, context: ToolContext): Promise<string> {
  const tree = await context.tree()
  const path = await followLinks(tree, written ?? '', context)
  existing(tree, path)
  return tree.get(path)?.hash ? dirname(path) : path
}
