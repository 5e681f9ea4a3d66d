import ts from 'typescript-6'
import { formatBytes } from '../../fs/limits'
import { Configs, type Config } from './configs'
import type { Disk } from './disk'
import { hostOf, toFileName, toPath } from './host'
import { LIBRARIES } from './libraries'

const LIBRARY_FOLDER = '/:typescript/'
const MAX_SOURCE_BYTES = 32 * 1024 * 1024
const MAX_SERVICES = 6

export const isLibrary = (fileName: string): boolean => fileName.startsWith(LIBRARY_FOLDER)

/** A language service for each config in use. They share the files that they have parsed. */
export class Programs {
  private readonly disk: Disk
  private readonly registry = ts.createDocumentRegistry(true, '/')
  private readonly services = new Map<
    string,
    { layout: number; roots: Set<string>; service: ts.LanguageService }
  >()
  private known: { layout: number; configs: Configs } | undefined

  constructor(disk: Disk) {
    this.disk = disk
  }

  get configs(): Configs {
    if (this.known?.layout !== this.disk.layout)
      this.known = { layout: this.disk.layout, configs: new Configs(this.disk) }
    return this.known.configs
  }

  /** The service that holds `script`. Scripts that no config includes are loaded only as they are `wanted`. */
  serviceOf(script: string, wanted: readonly string[] = []): ts.LanguageService {
    const config = this.configs.ownerOf(script)
    this.disk.requireAll()
    const old = this.services.get(config.path)
    const roots = new Set(
      config.path
        ? config.files
        : [...(old?.roots ?? []), script, ...wanted.filter((path) => this.configs.ownerOf(path) === config)],
    )
    const isCurrent = old?.layout === this.disk.layout && old.roots.size === roots.size
    const service = isCurrent ? old.service : this.create(config, [...roots])
    service.getProgram()
    // Only now, so that the new service has taken over the parsed files.
    if (!isCurrent) old?.service.dispose()
    this.services.delete(config.path)
    this.services.set(config.path, { layout: this.disk.layout, roots, service })
    for (const path of [...this.services.keys()].slice(0, -MAX_SERVICES)) {
      this.services.get(path)!.service.dispose()
      this.services.delete(path)
    }
    this.disk.requireAll()
    return service
  }

  private create({ path, options }: Config, wanted: string[]): ts.LanguageService {
    const { disk } = this
    const roots = wanted.filter((root) => disk.stat(root))
    const bytes = roots.reduce((sum, root) => sum + disk.stat(root)!.size, 0)
    if (bytes > MAX_SOURCE_BYTES) {
      throw new Error(
        `${path || 'The project'} covers ${formatBytes(bytes)} of source. Types are checked for at most ${formatBytes(MAX_SOURCE_BYTES)}.`,
      )
    }
    const host = hostOf(disk)
    const readFile = (name: string) =>
      isLibrary(name) ? LIBRARIES.get(name.slice(LIBRARY_FOLDER.length)) : host.readFile(name)
    const fileNames = roots.map(toFileName)
    return ts.createLanguageService(
      {
        ...host,
        readFile,
        useCaseSensitiveFileNames: () => true,
        getCompilationSettings: () => options,
        getProjectVersion: () => String(disk.revision),
        getDefaultLibFileName: () => LIBRARY_FOLDER + ts.getDefaultLibFileName(options),
        getScriptFileNames: () => fileNames,
        getScriptVersion: (name) => disk.version(toPath(name)),
        getScriptSnapshot(name) {
          const text = readFile(name)
          return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text)
        },
      },
      this.registry,
    )
  }
}
