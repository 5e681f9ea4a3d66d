import { transformSync } from '@babel/core'
// Babel's import helper requires Node's `assert`; the package of that name stands in for it.
import solidPreset from 'babel-preset-solid'

/** Compiles the JSX away. Types stay for esbuild, and every statement stays on its line. */
export function compileSolid(source: string, path: string): string {
  return transformSync(source, {
    filename: path,
    cwd: '/',
    presets: [solidPreset],
    parserOpts: { plugins: path.endsWith('.tsx') ? ['jsx', 'typescript'] : ['jsx'] },
    retainLines: true,
    highlightCode: false,
  })!.code!
}
