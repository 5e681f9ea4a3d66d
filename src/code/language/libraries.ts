import { basename } from '../../fs/path'

const files = import.meta.glob<string>('../../../node_modules/typescript-6/lib/lib*.d.ts', {
  query: '?raw',
  import: 'default',
  eager: true,
  exhaustive: true,
})

/** TypeScript's own declarations, by file name. */
export const LIBRARIES: ReadonlyMap<string, string> = new Map(
  Object.entries(files).map(([path, text]) => [basename(path), text]),
)
