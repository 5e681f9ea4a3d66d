import type { PreviewService } from '../../protocol/preview'
import { untilAborted, type Remote } from '../../protocol/rpc'
import { AgentPreview, describeConsole } from './agent-preview'
import type { LivePage, LivePageOptions } from './live-page'

export interface ServiceOptions {
  /** For the agent's own page. Its site is on the turn's grant. */
  own(): Promise<Pick<LivePageOptions, 'site' | 'hosts' | 'folder'>>
  /** What the Preview tab shows. */
  shown(): LivePage | 'server' | undefined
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
      const live = shown()
      if (!live) return 'The preview is not running. The user starts it by opening the Preview tab.'
      if (live === 'server') return 'The preview shows a WebContainer server, whose console cannot be read.'
      const entries = await live.console()
      return seesSecrets || !(await live.usedSecrets())
        ? describeConsole(entries)
        : "The user's preview was built with a secret file such as .env, so its console is withheld. Ask them to paste the error."
    },
  }
}
