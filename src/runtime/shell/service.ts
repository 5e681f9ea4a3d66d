import { Mirror, type GrantApi } from '../../protocol/files'
import { link } from '../../protocol/rpc'
import type { ShellApi, ShellHost } from '../../protocol/shell'
import { judge } from './judge'
import { explainMissingCommands } from './missing-commands'
import { commandNames, runScript } from './run'
import { SearchCache } from './search'

/** The least time between two messages of output. */
const FRAME_MS = 16

export function createShellService(): ShellApi {
  const caches = { mirror: new Mirror(), search: new SearchCache() }
  return {
    judge,
    commandNames,
    async run(script, accessPort, hostPort, onOutput) {
      const access = link<GrantApi>(accessPort)
      const host = link<ShellHost>(hostPort)
      const output = batched((text) => onOutput(explainMissingCommands(text)))
      try {
        return await runScript(script, access.api, host.api, caches, output.add)
      } finally {
        output.flush()
        access.close()
        host.close()
      }
    },
  }
}

/** A busy script lets no timer fire, so each piece also looks at the clock. */
function batched(send: (text: string) => void) {
  let waiting = ''
  let sentAt = -Infinity
  let timer: ReturnType<typeof setTimeout> | undefined
  function flush() {
    clearTimeout(timer)
    timer = undefined
    if (waiting === '') return
    send(waiting)
    ;[waiting, sentAt] = ['', performance.now()]
  }
  function add(text: string) {
    waiting += text
    if (performance.now() - sentAt >= FRAME_MS) flush()
    else timer ??= setTimeout(flush, FRAME_MS)
  }
  return { add, flush }
}
