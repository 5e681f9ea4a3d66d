import type { GrantApi } from '../src/protocol/files'
import type { PreviewApi } from '../src/protocol/preview'
import { link, offer, withPort } from '../src/protocol/rpc'
import { serveThread } from '../src/protocol/thread'
import { openSite } from '../src/runtime/preview/site'
import { viteBuild } from '../src/runtime/preview/vite-build'
import { viteDev } from '../src/runtime/preview/vite-dev'

serveThread({
  open(access) {
    const grant = link<GrantApi>(access)
    const site = openSite(grant.api.files)
    return offer(site, () => {
      grant.close()
      void site.dispose()
    }).port
  },
  vite(invocation, access, onOutput) {
    const run = invocation.argv[1] === 'build' ? viteBuild : viteDev
    return withPort<GrantApi, number>(access, ({ files }) => run(invocation, files, onOutput))
  },
} satisfies PreviewApi)
