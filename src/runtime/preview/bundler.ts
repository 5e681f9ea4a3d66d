import type { BuildContext, BuildFailure, BuildOptions, BuildResult, Message } from 'esbuild-wasm'
import { messageOf } from '../../fs/text'
import { loadEsbuild } from '../compile/esbuild'
import { optionsFor, projectPlugin, type Job } from './plugin'

/** An entry point's name, with the extension of one of its outputs, to that output's text. */
export type Outputs = Map<string, string>

/** Keeps esbuild's parsed files from one bundle to the next. It runs one job at a time. */
export class Bundler {
  private job!: Job
  private kept: { key: string; context: BuildContext } | undefined

  /** `entries` maps the names of outputs to paths. */
  async bundle(job: Job, entries: Record<string, string>, extra: BuildOptions): Promise<Outputs> {
    const entryPoints = Object.entries(entries).map(([out, path]) => ({ out, in: `/${path}` }))
    const options = { ...optionsFor(job.setup), ...extra, entryPoints }
    const key = JSON.stringify(options)
    this.job = job
    if (this.kept?.key !== key) {
      await this.dispose()
      const esbuild = await loadEsbuild()
      this.kept = {
        key,
        context: await esbuild.context({ ...options, plugins: [projectPlugin(() => this.job)] }),
      }
    }
    const { outputFiles = [] }: BuildResult = await this.kept.context.rebuild()
    return new Map(outputFiles.map(({ path, text }) => [path.slice(1), text]))
  }

  async dispose(): Promise<void> {
    await this.kept?.context.dispose()
    this.kept = undefined
  }
}

/** One message for each problem, each starting with its `path:line:column` if it has one. */
export function problemsIn(error: unknown): string[] {
  const { errors } = error as Partial<BuildFailure>
  return errors ? [...new Set(errors.map(describe))] : [messageOf(error)]
}

function describe({ text, location }: Message): string {
  if (!location || location.file.includes('<')) return text
  return `${location.file}:${location.line}:${location.column + 1}: ${text}\n  ${location.lineText.trim().slice(0, 200)}`
}
