import type { GrantApi } from '../src/protocol/files'
import type { PreviewApi } from '../src/protocol/preview'
import { link, offer, withPort } from '../src/protocol/rpc'
import { serveThread } from '../src/protocol/thread'
import { openSite } from '../src/runtime/preview/site'
import { viteBuild } from '../src/runtime/preview/vite-build'

serveThread({
  open(access) {
    const grant = link<GrantApi>(access)
    const site = openSite(grant.api.files)
    return offer(site, () => {
      grant.close()
      void site.dispose()
    }).port
  },
  build: (invocation, access, onOutput) =>
    withPort<GrantApi, number>(access, ({ files }) => viteBuild(invocation, files, onOutput)),
} satisfies PreviewApi)
