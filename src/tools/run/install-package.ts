import * as z from 'zod'
import { quoteWord } from '../../protocol/engine'
import { defineTool } from '../tool'
import { OUTPUT_KEPT, prepareCommand, report } from './command'

export const installPackage = defineTool({
  name: 'install_package',
  description: "Add npm packages (name or name@range). With none, install package.json's.",
  input: z.object({ packages: z.array(z.string()).optional(), dev: z.boolean().optional() }),
  needs: 'run',
  service: 'shell',
  async prepare({ packages = [], dev }, context) {
    const option = packages.find((name) => name.startsWith('-'))
    if (option) throw new Error(`${option} is not a package. To pass options, run npm in the shell.`)
    const words = ['npm', 'install', ...(dev ? ['--save-dev'] : []), ...packages]
    const { effects, run } = await prepareCommand(words.map(quoteWord).join(' '), context)
    return {
      effects,
      run: async () => report(await run({ timeoutSeconds: 600, keep: OUTPUT_KEPT, fresh: {} })),
    }
  },
})
