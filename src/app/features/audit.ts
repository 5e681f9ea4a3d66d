import { lazy } from 'solid-js'
import {
  advisoryServerSetting,
  OSV_URL,
  type AdvisoryService,
  type AuditApi,
  type AuditService,
} from '../../protocol/audit'
import type { Remote } from '../../protocol/rpc'
import { DisposableThread } from '../../protocol/thread'
import type { TurnScope } from '../../protocol/turn'
import type { Feature } from '../feature'

const TIME_LIMIT_SECONDS = 120

/** Each job has a worker of its own, and a port that can only read. */
async function onWorker<Result>(
  turn: TurnScope,
  signal: AbortSignal,
  job: (api: Remote<AuditApi>, grant: MessagePort) => Promise<Result>,
): Promise<Result> {
  const thread = new DisposableThread<AuditApi>(
    () => new Worker(new URL('../../../workers/audit.ts', import.meta.url), { type: 'module' }),
  )
  const timeout = AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000)
  try {
    return await thread.run(
      async (api) => job(api, await turn.access.share({ access: 'read' })),
      AbortSignal.any([signal, turn.signal, timeout]),
    )
  } catch (error) {
    throw timeout.aborted ? new Error(`Stopped after ${TIME_LIMIT_SECONDS} seconds, with no result.`) : error
  } finally {
    thread.dispose()
  }
}

const audit: Feature = ({ settings }, platform) => ({
  settings: [
    {
      id: 'advisories',
      title: 'Advisories',
      order: 34,
      component: lazy(() => import('../../ui/audit/AdvisorySettings')),
    },
  ],
  services: {
    audit: {
      open: async (turn): Promise<Remote<AuditService>> => ({
        sbom: (folder, signal) => onWorker(turn, signal, (api, grant) => api.sbom(grant, folder)),
        scan: (root, signal) => onWorker(turn, signal, (api, grant) => api.scan(grant, root)),
      }),
    },
    advisories: {
      isOffered: () => navigator.onLine,
      open: async (turn): Promise<Remote<AdvisoryService>> => ({
        server: async () => settings.get(advisoryServerSetting) ?? OSV_URL,
        lookUp: (folder, server, signal) =>
          onWorker(turn, signal, (api, grant) =>
            api.advisories(grant, folder, server, () => platform.contacted(server, 'Advisories')),
          ),
      }),
    },
  },
})

export default audit
