import sirv from 'sirv'
import { listen } from './server'

/** For `test.use`: the app is under a sub-path of a host that sends none of our headers. */
export const ON_PLAIN_HOST = {
  serviceWorkers: 'allow',
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const files = sirv('dist')
    const host = await listen((request, response) => files(request, response))
    await use({ ...host, url: `${host.url}/app` })
    await host.close()
  },
}
