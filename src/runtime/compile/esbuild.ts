import * as esbuild from 'esbuild-wasm/esm/browser'
import wasmURL from 'esbuild-wasm/esbuild.wasm?url'
import { extension } from '../../fs/path'

export type Esbuild = typeof esbuild

let started: Promise<Esbuild> | undefined

/**
 * Starts esbuild, once. Its worker ends with the calling one. It only turns text into text, so it may be in
 * our origin; what it returns must run in the sandbox.
 */
export function loadEsbuild(): Promise<Esbuild> {
  started ??= start().then(
    () => esbuild,
    (error: unknown) => {
      started = undefined
      throw error
    },
  )
  return started
}

/**
 * On the calling thread, esbuild would wait for a 4 ms timer at each of a file's imports in turn. The module
 * is fetched here, since not every browser lets the service worker answer a worker made from a blob.
 */
async function start(): Promise<void> {
  await esbuild.initialize({ wasmModule: await WebAssembly.compileStreaming(fetch(wasmURL)), worker: true })
}

/** The loader for a file of code. */
export function loaderOf(path: string): 'js' | 'jsx' | 'ts' | 'tsx' {
  const kind = extension(path).replace(/^[cm]/, '')
  return kind === 'jsx' || kind === 'ts' || kind === 'tsx' ? kind : 'js'
}
