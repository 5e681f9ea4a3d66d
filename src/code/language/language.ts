import { invert, type Change } from '../../fs/change'
import { SearchableFiles } from '../../fs/ignore'
import type { Tree } from '../../fs/tree'
import {
  isScript,
  type Cursor,
  type Diagnostics,
  type GraphQuery,
  type NamedSymbol,
  type OpenFile,
  type Place,
  type Problem,
} from '../../protocol/code'
import { Mirror } from '../../protocol/files'
import { ImportGraph } from '../graph/import-graph'
import { hasImports } from '../graph/other-languages'
import { createQueue, type GrantFiles } from '../grant-files'
import { causedBy, locate } from '../problem'
import { Disk } from './disk'
import { toFileName, toPath } from './host'
import { completionsAt, hoverAt, offsetOf, placesOf } from './navigation'
import { followsFromMissing, missingPackages } from './packages'
import { faultOf } from './parse'
import { Programs } from './programs'

/** After an edit, this many of the files that import it are checked too, nearest first. */
const MAX_IMPORTERS = 40
const NO_INPUTS = 18003

/** The jobs that need the whole project. */
export function createLanguage() {
  const mirror = new Mirror()
  const searchable = new SearchableFiles()
  const disk = new Disk()
  const programs = new Programs(disk)
  const graph = new ImportGraph(disk, programs)
  const inTurn = createQueue()

  /** Runs a job on one tree. It is given the project's own files. */
  async function on<Result>(
    tree: Tree,
    grant: GrantFiles,
    job: (paths: string[]) => Result,
    unsaved?: OpenFile,
  ): Promise<Result> {
    const files = await searchable.list(tree, grant.blobs)
    disk.show(tree, unsaved)
    await disk.fetch(
      files.filter(
        ([path]) => isScript(path) || hasImports(path) || /(config[^/]*|package)\.json$/.test(path),
      ),
      grant,
    )
    return disk.run(grant, () => job(files.map(([path]) => path)))
  }

  const ask = <Result>(grant: GrantFiles, job: (paths: string[]) => Result, unsaved?: OpenFile) =>
    inTurn(async () => on(await mirror.sync(grant), grant, job, unsaved))

  function check(scripts: readonly string[]): Diagnostics {
    const notInstalled = new Set<string>()
    const byConfig = new Map<string, string[]>()
    for (const script of scripts) {
      const { path } = programs.configs.ownerOf(script)
      byConfig
        .set(path, byConfig.get(path) ?? [])
        .get(path)!
        .push(script)
    }
    const problems = [...byConfig.values()].flatMap((group) => {
      const service = programs.serviceOf(group[0]!, group)
      return group.flatMap((path) => {
        const file = service.getProgram()?.getSourceFile(toFileName(path))
        if (!file) return []
        const missing = missingPackages(disk, path)
        for (const name of missing) notInstalled.add(name)
        const errors = [
          ...service.getSyntacticDiagnostics(file.fileName),
          ...service.getSemanticDiagnostics(file.fileName),
        ]
        return locate(path, file.text, errors.filter((it) => !followsFromMissing(it, missing)).map(faultOf))
      })
    })
    return { problems, checked: scripts.length, notInstalled: [...notInstalled] }
  }

  function configProblems(scripts: readonly string[]): Problem[] {
    return [...new Set(scripts.map((script) => programs.configs.ownerOf(script)))].flatMap(
      ({ path, errors }) =>
        errors
          .filter(({ code }) => code !== NO_INPUTS)
          .flatMap((error) =>
            locate(error.file ? toPath(error.file.fileName) : path, error.file?.text ?? '', [faultOf(error)]),
          ),
    )
  }

  const checkEach = (scripts: readonly string[]) => {
    const { problems } = check(scripts.filter((path) => disk.stat(path)))
    return scripts.map((path) => ({
      text: disk.read(path) ?? '',
      problems: problems.filter((it) => it.path === path),
    }))
  }

  const importersOf = (changed: readonly string[], paths: readonly string[]) =>
    graph
      .importers((path) => changed.includes(path), paths.filter(isScript), Infinity)
      .map(({ from }) => from)

  function point(at: Cursor | NamedSymbol, wanted?: string[]) {
    if (!isScript(at.path))
      throw new Error('Only symbols works outside JavaScript and TypeScript. Use grep or search_code.')
    const service = programs.serviceOf(at.path, wanted)
    return { service, offset: 'offset' in at ? at.offset : offsetOf(service, at) }
  }

  function definitionOf(at: Cursor | NamedSymbol): Place[] {
    const { service, offset } = point(at)
    return placesOf(service, service.getDefinitionAtPosition(toFileName(at.path), offset))
  }

  const unsavedAt = (at: Cursor | NamedSymbol) => ('text' in at ? at : undefined)

  return {
    problems: (grant: GrantFiles, file: OpenFile) => ask(grant, () => check([file.path]), file),

    diagnostics: (grant: GrantFiles, root: string) =>
      inTurn(async () => {
        const tree = await mirror.sync(grant)
        const scripts = (await searchable.list(tree, grant.blobs, root))
          .map(([path]) => path)
          .filter(isScript)
        return on(tree, grant, (): Diagnostics => {
          const found = check(scripts)
          return { ...found, problems: [...configProblems(scripts), ...found.problems] }
        })
      }),

    /** The errors that the files have now and did not have without `changes`. */
    errorsCaused: (grant: GrantFiles, changes: Change[]) =>
      inTurn(async (): Promise<Problem[]> => {
        const now = await mirror.sync(grant)
        const earlier = now.apply(invert(changes))
        const changed = changes.map(({ path }) => path)
        // Nothing imports a file that has gone.
        const importers = await on(changes.every(({ after }) => after) ? now : earlier, grant, (paths) =>
          importersOf(changed, paths),
        )
        const scripts = [...new Set([...changed, ...importers])]
          .filter(isScript)
          .slice(0, changed.length + MAX_IMPORTERS)
        const after = await on(now, grant, () => checkEach(scripts))
        const failing = scripts.flatMap((path, at) =>
          after[at]!.problems.length > 0 ? [{ path, ...after[at]! }] : [],
        )
        if (failing.length === 0) return []
        const movedFrom = (path: string) =>
          changes.find((it) => !it.after && it.before?.hash === now.get(path)?.hash)?.path
        const before = await on(earlier, grant, () =>
          checkEach(failing.map(({ path }) => movedFrom(path) ?? path)),
        )
        return failing.flatMap((file, at) => causedBy(before[at]!, file))
      }),

    definition: (grant: GrantFiles, at: Cursor | NamedSymbol) =>
      ask(grant, () => definitionOf(at), unsavedAt(at)),

    /** Looks in every program that can see the definition, not only in the one that was asked. */
    references: (grant: GrantFiles, at: NamedSymbol) =>
      ask(grant, (paths): Place[] => {
        const { service, offset } = point(at)
        const [definition] = service.getDefinitionAtPosition(toFileName(at.path), offset) ?? []
        const users = [at.path, ...importersOf([at.path, toPath(definition?.fileName ?? '')], paths)]
        const oneOfEach = new Map(users.map((path) => [programs.configs.ownerOf(path), path]))
        const places = [...oneOfEach.values()].flatMap((path) => {
          const other = programs.serviceOf(path, users)
          const starts = [
            { fileName: toFileName(at.path), textSpan: { start: offset } },
            ...(definition ? [definition] : []),
          ]
          const start = starts.find(({ fileName }) => other.getProgram()?.getSourceFile(fileName))
          return start
            ? placesOf(other, other.getReferencesAtPosition(start.fileName, start.textSpan.start))
            : []
        })
        return [...new Map(places.map((place) => [`${place.path}:${place.line}`, place])).values()]
      }),

    hover: (grant: GrantFiles, at: Cursor | NamedSymbol) =>
      ask(
        grant,
        () => {
          const { service, offset } = point(at)
          return hoverAt(service, at.path, offset)
        },
        unsavedAt(at),
      ),

    completions: (grant: GrantFiles, at: Cursor) =>
      ask(grant, () => completionsAt(point(at).service, at.path, at.offset), at),

    graph: (grant: GrantFiles, query: GraphQuery) => ask(grant, (paths) => graph.query(query, paths)),
  }
}

export type Language = ReturnType<typeof createLanguage>
