import type { Invocation, OnOutput } from '../../protocol/engine'
import type { Access } from '../../protocol/files'
import { folderOf } from '../../protocol/preview'
import { openSite } from './site'
import { needsWebContainer } from './vite-config'

/** Options that only concern the port, of which there is none. */
const SERVER_OPTIONS = /^(dev|serve)?( ?--(port|host|open|strictPort|force)([= ][^\s-]\S*)?)*$/

/** `vite` without a server: it checks that the front page compiles. The caller shows it. */
export async function viteDev(
  { argv, cwd }: Invocation,
  access: Access['files'],
  onOutput: OnOutput,
): Promise<number> {
  const fail = (errors: string[]) => (onOutput('stderr', `${errors.join('\n')}\n`), 1)
  const options = argv.slice(1).join(' ')
  if (!SERVER_OPTIONS.test(options)) return fail([needsWebContainer(`This is vite ${options}`).message])

  const site = openSite(access)
  const compiled = await site.compile('/', folderOf(cwd)).finally(() => site.dispose())
  if (compiled.kind === 'empty') return fail([`There is no HTML file in ${cwd}.`])
  if (compiled.kind === 'failed') return fail(compiled.errors)
  onOutput(
    'stdout',
    'The page is in the Preview tab, and refreshes on save. The embedded engine opens no port.\n',
  )
  return 0
}
