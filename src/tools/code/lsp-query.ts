import * as z from 'zod'
import { plural } from '../../fs/text'
import type { CodeService } from '../../protocol/code'
import { existingFile, followLinks } from '../files/locate'
import { defineTool } from '../tool'
import { listing } from './listing'

export const lspQuery = defineTool({
  name: 'lsp_query',
  description:
    "symbols outlines a file. The rest (JS/TS) need a symbol's name as used in path; line picks one use.",
  input: z.object({
    operation: z.enum(['definition', 'references', 'hover', 'symbols']),
    path: z.string(),
    symbol: z.string().optional(),
    line: z.number().optional(),
  }),
  needs: 'read',
  service: 'code',
  async run({ operation, symbol: name, line, ...args }, context) {
    const code = context.service<CodeService>('code')
    const tree = await context.tree()
    const path = await followLinks(tree, args.path, context)
    existingFile(tree, path)

    if (operation === 'symbols') {
      const symbols = await code.symbols(path, context.signal)
      const lines = symbols.map(
        (it) => `${'  '.repeat(it.depth)}${it.kind} ${it.name} ${it.fromLine}-${it.toLine}`,
      )
      return { text: listing(lines, `${path} declares nothing.`), summary: plural(symbols.length, 'symbol') }
    }
    if (!name) throw new Error(`${operation} needs symbol: a name that ${path} uses.`)
    if (operation === 'hover') {
      const hover = await code.hover({ path, name, line }, context.signal)
      return {
        text: hover ? `${hover.signature}\n${hover.documentation}`.trim() : `Nothing is known of ${name}.`,
      }
    }
    const places = await code[operation]({ path, name, line }, context.signal)
    const lines = places.map((place) => `${place.path}:${place.line} ${place.text}`)
    return {
      text: listing(lines, `No ${operation} found. Try grep.`),
      summary: plural(places.length, 'place'),
    }
  },
})
