import { lazy, onCleanup } from 'solid-js'
import { PROJECT_ROOT } from '../../protocol/engine'
import type { ScriptService } from '../../protocol/node'
import { allowedHostsSetting } from '../../protocol/sandbox'
import { embeddedNode, startedEngine } from '../embedded'
import type { Feature } from '../feature'

const embedded: Feature = (project, platform) => {
  const reason = 'The allowed hosts have changed, so the program was stopped. Run it again.'
  const closeFrame = () => void startedEngine(platform)?.then((engine) => engine.closeFrame(reason))
  onCleanup(project.settings.watch(allowedHostsSetting, closeFrame))
  onCleanup(() => void startedEngine(platform)?.then((engine) => engine.dispose()))

  return {
    settings: [
      {
        id: 'network',
        title: 'Network',
        order: 32,
        component: lazy(() => import('../../ui/sandbox/AllowedHosts')),
      },
    ],
    services: {
      script: {
        open: async (turn): Promise<ScriptService> => ({
          async run(code, onOutput, signal) {
            const invocation = { argv: ['tsx', '-e', code], cwd: PROJECT_ROOT, env: {}, stdin: '' }
            const access = await turn.access.share({ access: 'read' })
            return embeddedNode(project, platform)(
              invocation,
              access,
              onOutput,
              AbortSignal.any([signal, turn.signal]),
            )
          },
        }),
      },
    },
  }
}

export default embedded
