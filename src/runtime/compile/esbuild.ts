import * as esbuild from 'esbuild-wasm/esm/browser'
import wasmURL from 'esbuild-wasm/esbuild.wasm?url'
import { extension } from '../../fs/path'

export type Esbuild = typeof esbuild

let started: Promise<Esbuild> | undefined

/**
 * Starts esbuild, once, on the calling thread, which must be a worker. It only turns text into text, so
 * that worker may be in our origin; what it returns must run in the sandbox.
 */
export function loadEsbuild(): Promise<Esbuild> {
  started ??= esbuild.initialize({ wasmURL, worker: false }).then(
    () => esbuild,
    (error: unknown) => {
      started = undefined
      throw error
    },
  )
  return started
}

/** The loader for a file of code. */
export function loaderOf(path: string): 'js' | 'jsx' | 'ts' | 'tsx' {
  const kind = extension(path).replace(/^[cm]/, '')
  return kind === 'jsx' || kind === 'ts' || kind === 'tsx' ? kind : 'js'
}
