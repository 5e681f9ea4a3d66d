import type { TransformFailure } from 'esbuild-wasm'
import { loaderOf, loadEsbuild } from '../compile/esbuild'
import type { CompilerOptions } from '../compile/tsconfig'
import type { Transpiled, TypedSource } from './messages'

/** The last result for each path, so that a rerun compiles only what was edited. */
const latest = new Map<string, { source: TypedSource; result: Transpiled }>()

/** Turns TypeScript or JSX into JavaScript, and leaves its imports and exports as they are. */
export async function transpile(source: TypedSource): Promise<Transpiled> {
  const known = latest.get(source.path)
  if (known?.source.text === source.text && known.source.tsconfig === source.tsconfig) return known.result
  const result = await compile(source)
  latest.set(source.path, { source, result })
  return result
}

async function compile({ path, text, tsconfig }: TypedSource): Promise<Transpiled> {
  const options: CompilerOptions = JSON.parse(tsconfig)
  const esbuild = await loadEsbuild()
  try {
    const { code, map } = await esbuild.transform(text, {
      loader: loaderOf(path),
      sourcefile: path,
      sourcemap: true,
      sourcesContent: false,
      charset: 'utf8',
      supported: { decorators: false },
      tsconfigRaw: { compilerOptions: { ...options, jsx: options.jsx === 'react' ? 'react' : 'react-jsx' } },
    })
    return { code, map }
  } catch (error) {
    const first = (error as Partial<TransformFailure>).errors?.[0]
    if (!first) throw error
    return { error: first.text, line: first.location?.line ?? 1, column: first.location?.column ?? 0 }
  }
}
