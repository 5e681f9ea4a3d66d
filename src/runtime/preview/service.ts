import type { PreviewService } from '../../protocol/preview'
import { untilAborted, type Remote } from '../../protocol/rpc'
import { AgentPreview, describeConsole } from './agent-preview'
import type { PreviewSession, SessionOptions } from './session'

export interface ServiceOptions {
  /** For the agent's own page. Its site is on the turn's grant. */
  own(): Promise<Pick<SessionOptions, 'site' | 'hosts' | 'folder'>>
  /** What the Preview tab shows. */
  shown(): PreviewSession | 'server' | undefined
  seesSecrets: boolean
  signal: AbortSignal
}

/** The preview for one turn. The console is that of the agent's own page if it has one, else the user's. */
export function previewService({ own, shown, seesSecrets, signal }: ServiceOptions): Remote<PreviewService> {
  let started: Promise<AgentPreview> | undefined

  async function start(): Promise<AgentPreview> {
    const preview = new AgentPreview(await own())
    void untilAborted(signal).then(() => preview.close())
    return preview
  }

  return {
    drive: async (action, address, stop) => (await (started ??= start())).drive(action, address, stop),
    async readConsole() {
      if (started) return (await started).readConsole()
      const session = shown()
      if (!session) return 'The preview is not running. The user starts it by opening the Preview tab.'
      if (session === 'server')
        return 'The preview shows a WebContainer server, whose console cannot be read.'
      const entries = await session.console()
      return seesSecrets || !(await session.usedSecrets())
        ? describeConsole(entries)
        : "The user's preview was built with a secret file such as .env, so its console is withheld. Ask them to paste the error."
    },
  }
}
