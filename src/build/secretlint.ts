import type { Plugin } from 'vite'

const PRESET = '/@secretlint/secretlint-rule-preset-recommend/'
const EMPTY = '\0latch:empty'

/** The preset loads `node:fs` and node-forge only to read a .p12 file from disk, which no browser can do. */
export function secretlintWithoutDisk(): Plugin {
  return {
    name: 'latch:secretlint',
    enforce: 'pre',
    resolveId: (_, importer, { kind }) =>
      kind === 'dynamic-import' && importer?.includes(PRESET) ? EMPTY : null,
    load: { filter: { id: /^\0latch:empty$/ }, handler: () => 'export {}' },
  }
}
