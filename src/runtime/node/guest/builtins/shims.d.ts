declare module 'util/support/types.js' {
  const types: typeof import('node:util/types')
  export default types
}

declare module '@pkgjs/parseargs' {
  export const parseArgs: typeof import('node:util').parseArgs
}
