import ts from 'typescript-6'
import { isInNodeModules, isWithin, dirname } from '../../fs/path'
import { isScript, type GraphEdge, type GraphQuery } from '../../protocol/code'
import { joinRelative, type Disk } from '../language/disk'
import { hostOf, toFileName, toPath } from '../language/host'
import type { Programs } from '../language/programs'
import { importsOutsideScripts, type Target } from './other-languages'

/** Who imports what. A script's imports are resolved as TypeScript would, under its own tsconfig. */
export class ImportGraph {
  private readonly disk: Disk
  private readonly programs: Programs
  private readonly scripts = new Map<
    string,
    { version: string; specifiers: string[]; layout?: number; targets?: Target[] }
  >()

  constructor(disk: Disk, programs: Programs) {
    this.disk = disk
    this.programs = programs
  }

  query({ path, direction, depth }: GraphQuery, paths: readonly string[]): GraphEdge[] {
    const isAsked = (other: string) => isWithin(other, path)
    return direction === 'importers'
      ? this.importers(isAsked, paths, depth)
      : this.imports(paths.filter(isAsked), paths, depth)
  }

  /** Nearest first. */
  importers(isAsked: (path: string) => boolean, paths: readonly string[], depth: number): GraphEdge[] {
    const all = this.edgesFrom(paths, paths)
    const seen = new Set(paths.filter(isAsked))
    const found: GraphEdge[] = []
    let isReached = isAsked
    for (let distance = 1; distance <= depth; distance++) {
      const edges = all.filter(({ from, to }) => !seen.has(from) && isReached(to))
      if (edges.length === 0) break
      const reached = new Set(edges.map(({ from }) => from))
      for (const edge of edges) found.push({ ...edge, distance })
      for (const path of reached) seen.add(path)
      isReached = (path) => reached.has(path)
    }
    return found
  }

  private imports(start: readonly string[], paths: readonly string[], depth: number): GraphEdge[] {
    const seen = new Set(start)
    const found: GraphEdge[] = []
    for (let distance = 1, reached = start; distance <= depth && reached.length > 0; distance++) {
      const edges = this.edgesFrom(reached, paths)
      for (const edge of edges) found.push({ ...edge, distance })
      reached = edges.flatMap(({ to, external }) => (external || seen.has(to) ? [] : seen.add(to) && [to]))
    }
    return found
  }

  private edgesFrom(files: readonly string[], paths: readonly string[]): Omit<GraphEdge, 'distance'>[] {
    const outsideScripts = importsOutsideScripts(paths, (path) => this.disk.read(path) ?? '')
    return files.flatMap((from) => {
      const targets = isScript(from) ? this.ofScript(from) : outsideScripts(from)
      return [...new Map(targets.map((target) => [target.to, { from, ...target }])).values()]
    })
  }

  private ofScript(path: string): Target[] {
    const { disk } = this
    const version = disk.version(path)
    let known = this.scripts.get(path)
    if (known?.version !== version) {
      const text = disk.read(path)
      if (text === undefined) return []
      known = {
        version,
        specifiers: ts.preProcessFile(text, true, true).importedFiles.map((it) => it.fileName),
      }
      this.scripts.set(path, known)
    }
    if (known.targets && known.layout === disk.layout) return known.targets

    const { options } = this.programs.configs.ownerOf(path)
    const host = hostOf(disk)
    known.layout = disk.layout
    return (known.targets = known.specifiers.map((specifier) => {
      const module = ts.resolveModuleName(specifier, toFileName(path), options, host).resolvedModule
      // TypeScript resolves no style sheets or images.
      const to = module
        ? toPath(module.resolvedFileName)
        : specifier.startsWith('.') && joinRelative(dirname(path), specifier.split('?')[0]!)
      return to && disk.stat(to)?.hash && !isInNodeModules(to)
        ? { to, external: false }
        : { to: specifier, external: true }
    }))
  }
}
