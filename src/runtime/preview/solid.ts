// Babel's import helper requires Node's `assert`; the package of that name stands in for it.
import { transformSync, type PluginItem } from '@babel/core'
import type { SolidVersion } from './setup'

/** What babel-preset-solid passes on. The preset itself cannot be installed beside Solid 2. */
const SOLID_1_OPTIONS = {
  moduleName: 'solid-js/web',
  builtIns: 'For Show Switch Match Suspense SuspenseList Portal Index Dynamic ErrorBoundary'.split(' '),
  contextToCustomElements: true,
}

const COMPILERS: Record<SolidVersion, () => Promise<PluginItem>> = {
  1: async () => [(await import('babel-plugin-jsx-dom-expressions')).default, SOLID_1_OPTIONS],
  2: async () => (await import('@solidjs/babel-plugin')).default,
}

/** Compiles the JSX away. Types stay for esbuild, and every statement stays on its line. */
export async function compileSolid(source: string, path: string, version: SolidVersion): Promise<string> {
  return transformSync(source, {
    filename: path,
    cwd: '/',
    plugins: [await COMPILERS[version]()],
    parserOpts: { plugins: path.endsWith('.tsx') ? ['jsx', 'typescript'] : ['jsx'] },
    retainLines: true,
    highlightCode: false,
  })!.code!
}
