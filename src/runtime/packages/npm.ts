import { messageOf } from '../../fs/text'
import { PROJECT_ROOT, projectPathOf, type Invocation, type OnOutput } from '../../protocol/engine'
import type { Access } from '../../protocol/files'
import { parseArguments } from './arguments'
import { planInstall, type Reporter } from './install'
import { listInstalled } from './list'
import { openPackageFolder } from './package-folder'
import { Registry, type RegistryOptions } from './registry'

const PROGRESS_EVERY_MS = 1000

/** Runs one npm command. All that it changes goes in one change set, so a failure changes nothing. */
export async function runNpm(
  { argv, cwd }: Invocation,
  files: Access['files'],
  source: Pick<RegistryOptions, 'url' | 'cache' | 'onContact'>,
  onOutput: OnOutput,
): Promise<number> {
  const started = performance.now()
  let lastProgress = started
  const warned = new Set<string>()
  const reporter: Reporter = {
    progress(text) {
      if (performance.now() - lastProgress < PROGRESS_EVERY_MS) return
      lastProgress = performance.now()
      onOutput('stdout', `${text}\n`)
    },
    warn(text) {
      if (!warned.has(text)) onOutput('stderr', `npm warn ${text}\n`)
      warned.add(text)
    },
  }

  try {
    const start = projectPathOf(cwd)
    if (start === undefined) throw new Error(`Run npm inside ${PROJECT_ROOT}.`)
    const folder = await openPackageFolder(files, start)
    const request = parseArguments(argv.slice(1), folder.npmrc)
    if (request.command === 'ls') {
      const { text, isSound } = listInstalled(folder, request)
      onOutput('stdout', text)
      return isSound ? 0 : 1
    }
    if (/^(@.+:)?registry *=/m.test(folder.npmrc)) {
      reporter.warn('.npmrc names a registry, but only the one in Settings › Packages is used.')
    }
    const registry = new Registry({ ...source, network: request.network, warn: reporter.warn })
    const { writes, summary } = await planInstall(folder, request, registry, reporter)
    await files.apply(writes)
    onOutput('stdout', `${summary} in ${((performance.now() - started) / 1000).toFixed(1)}s\n`)
    return 0
  } catch (error) {
    onOutput('stderr', `npm error ${messageOf(error)}\nnpm error Nothing was changed.\n`)
    return 1
  }
}
