import * as z from 'zod'
import { plural } from '../../fs/text'
import { describeProblems, type CodeService } from '../../protocol/code'
import { existing, followLinks } from '../files/locate'
import { defineTool } from '../tool'

const SHOWN = 50

export const diagnostics = defineTool({
  name: 'diagnostics',
  description: 'Type and syntax errors in a file, a folder or the whole project.',
  input: z.object({ path: z.string().optional() }),
  needs: 'read',
  service: 'code',
  async run(args, context) {
    const tree = await context.tree()
    const path = await followLinks(tree, args.path ?? '', context)
    existing(tree, path)
    const { problems, checked, notInstalled } = await context
      .service<CodeService>('code')
      .diagnostics(path, context.signal)
    if (checked === 0) {
      return {
        text: 'Nothing was checked: only JavaScript, TypeScript, Python, Go, Rust, Java, JSON, CSS and HTML can be.',
        summary: 'Not checked',
      }
    }
    const summary = problems.length > 0 ? plural(problems.length, 'error') : 'No errors'
    const packages = notInstalled.slice(0, 8).join(', ') + (notInstalled.length > 8 ? ' and more' : '')
    const lines = [
      `${summary} in ${plural(checked, 'file')} checked.`,
      describeProblems(problems, SHOWN),
      packages && `Not installed, so their uses are unchecked: ${packages}.`,
    ]
    return { text: lines.filter(Boolean).join('\n'), summary }
  },
})
