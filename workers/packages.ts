import type { GrantApi } from '../src/protocol/files'
import { PACKAGE_CACHE, type PackagesApi } from '../src/protocol/packages'
import { withPort } from '../src/protocol/rpc'
import { serveThread } from '../src/protocol/thread'
import { runNpm } from '../src/runtime/packages/npm'

serveThread({
  npm: (invocation, access, url, onOutput, onContact) =>
    withPort<GrantApi, number>(access, async ({ files }) =>
      runNpm(invocation, files, { url, cache: await caches.open(PACKAGE_CACHE), onContact }, onOutput),
    ),
} satisfies PackagesApi)
