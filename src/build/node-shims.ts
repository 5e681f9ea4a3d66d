import { createRequire } from 'node:module'
import type { Plugin } from 'rolldown'

const require = createRequire(import.meta.url)

const own = (name: string) => require.resolve(`../runtime/node/guest/builtins/${name}.ts`)

/** What stands for each of Node's modules in the embedded engine's own code, and in the packages that it bundles. */
const SHIMS: Record<string, string> = {
  async_hooks: require.resolve('unenv/node/async_hooks'),
  buffer: require.resolve('buffer/'),
  events: require.resolve('events/'),
  path: require.resolve('path-browserify'),
  process: own('process'),
  querystring: require.resolve('unenv/node/querystring'),
  stream: require.resolve('readable-stream/lib/ours/browser.js'),
  string_decoder: require.resolve('string_decoder/'),
  url: require.resolve('unenv/node/url'),
  util: own('util'),
  'util/types': require.resolve('unenv/node/util/types'),
}

export function nodeShims(): Plugin {
  return {
    name: 'latch:node-shims',
    resolveId: {
      filter: { id: new RegExp(`^(node:)?(${Object.keys(SHIMS).join('|')})/?$`) },
      handler: (id) => SHIMS[id.replace(/^node:|\/$/g, '')],
    },
  }
}
