import ts from 'typescript-6'
import { dirname, isInNodeModules, joinPath } from '../../fs/path'
import { foldersAbove, type Disk } from './disk'
import { hostOf, toFileName, toPath } from './host'
import { listedPackages } from './packages'

/** One tsconfig.json, or with the path '', the settings for scripts that none includes. */
export interface Config {
  path: string
  options: ts.CompilerOptions
  files: ReadonlySet<string>
  references: string[]
  errors: readonly ts.Diagnostic[]
}

const LOOSE: Config = {
  path: '',
  options: {
    allowJs: true,
    allowImportingTsExtensions: true,
    jsx: ts.JsxEmit.Preserve,
    module: ts.ModuleKind.Preserve,
    moduleDetection: ts.ModuleDetectionKind.Force,
    target: ts.ScriptTarget.ESNext,
    strict: false,
    noUncheckedSideEffectImports: false,
    noEmit: true,
    types: ['*'],
  },
  files: new Set(),
  references: [],
  errors: [],
}

/** The defaults that TypeScript 6 changed, for a project that is built with an earlier one. */
const BEFORE_6: ts.CompilerOptions = { strict: false, noUncheckedSideEffectImports: false, types: ['*'] }

/** Which settings each script is compiled with. It holds for one `Disk.layout`. */
export class Configs {
  private readonly disk: Disk
  private readonly parsed = new Map<string, Config>()

  constructor(disk: Disk) {
    this.disk = disk
  }

  /** As an editor finds it: the nearest config that includes the script, or that refers to one which does. */
  ownerOf(script: string): Config {
    if (isInNodeModules(script)) return LOOSE
    const waiting = new Set<string>()
    for (const path of foldersAbove(script).flatMap((folder) =>
      ['tsconfig.json', 'jsconfig.json'].map((name) => joinPath(folder, name)),
    )) {
      waiting.clear()
      for (const candidate of waiting.add(path)) {
        if (!this.disk.stat(candidate)?.hash) continue
        const config = this.read(candidate)
        if (config.files.has(script)) return config
        for (const reference of config.references) waiting.add(reference)
      }
    }
    return LOOSE
  }

  private read(path: string): Config {
    let config = this.parsed.get(path)
    if (config) return config
    const host = { ...hostOf(this.disk), useCaseSensitiveFileNames: true }
    const text = this.disk.read(path)
    if (text === undefined) throw new Error(`${path} is too large, or is not UTF-8 text.`)
    const source = ts.readJsonConfigFile(toFileName(path), () => text)
    const parsed = ts.parseJsonSourceFileConfigFileContent(
      source,
      host,
      toFileName(dirname(path)),
      undefined,
      toFileName(path),
    )
    const isBefore6 = /^[\^~]?[1-5]\b/.test(listedPackages(this.disk, path).get('typescript') ?? '')
    config = {
      path,
      // Referenced projects are read from source, since nothing has built them.
      options: { ...(isBefore6 && BEFORE_6), ...parsed.options, composite: false },
      files: new Set(parsed.fileNames.map(toPath)),
      references: (parsed.projectReferences ?? []).map((it) => toPath(ts.resolveProjectReferencePath(it))),
      errors: ts.getConfigFileParsingDiagnostics(parsed),
    }
    this.parsed.set(path, config)
    return config
  }
}
