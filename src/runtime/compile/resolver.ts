import { exports, imports, type Package } from 'resolve.exports'
import { basename, dirname, isInNodeModules, joinPath } from '../../fs/path'
import { messageOf } from '../../fs/text'
import { ancestors, relativeTo, type ModuleFiles } from './module-files'
import { aliasedPaths, compilerOptionsAt, type CompilerOptions } from './tsconfig'

export type ImportKind = 'import' | 'require'

interface Manifest extends Package {
  type?: string
}

const EXTENSIONS = ['.js', '.ts', '.tsx', '.jsx', '.mjs', '.mts', '.json', '.node']

/**
 * Node's module resolution, widened as TypeScript and bundlers widen it: extensions and `index` may be
 * left out, `./a.js` finds `a.ts`, and tsconfig `paths` apply. It remembers the manifests that it has
 * read, so make one for each build or run:
 *
 *     const resolver = new Resolver(await moduleFilesOf(tree, access.files), 'browser')
 *     resolver.resolve('react', 'src/main.tsx', 'import') // 'node_modules/react/index.js'
 */
export class Resolver {
  private readonly files: ModuleFiles
  private readonly platform: 'node' | 'browser'
  private readonly conditions: readonly string[]
  private readonly manifests = new Map<string, Manifest | undefined>()
  private readonly options = new Map<string, CompilerOptions>()

  /** `conditions` are for `exports` and `imports`, beyond the platform and the kind of import. */
  constructor(files: ModuleFiles, platform: 'node' | 'browser', conditions: readonly string[] = []) {
    this.files = files
    this.platform = platform
    this.conditions = conditions
  }

  /**
   * The file that a specifier names, or `undefined`. `false` is a module that a package's `browser` field
   * leaves empty. Throws if a package.json is invalid or does not export the path. Built-ins are the caller's.
   */
  resolve(specifier: string, importer: string, kind: ImportKind): string | false | undefined {
    const folder = dirname(importer)
    const replaced = /^[./]/.test(specifier) ? undefined : this.browserMap(folder)?.map[specifier]
    if (replaced === false) return false
    const found =
      replaced === undefined
        ? this.find(specifier, folder, kind)
        : this.find(replaced, this.browserMap(folder)!.folder, kind)
    return found && this.forBrowser(this.files.real(found))
  }

  /** The package.json that governs a folder. */
  packageAt(folder: string): { folder: string; manifest: Manifest } | undefined {
    for (const above of ancestors(folder)) {
      if (basename(above) === 'node_modules') break
      const manifest = this.manifestIn(above)
      if (manifest) return { folder: above, manifest }
    }
    return undefined
  }

  /** The tsconfig options that govern a folder. Installed packages have none. */
  compilerOptions(folder: string): CompilerOptions {
    if (isInNodeModules(folder)) return {}
    if (!this.options.has(folder)) this.options.set(folder, compilerOptionsAt(this.files, folder))
    return this.options.get(folder)!
  }

  private find(specifier: string, folder: string, kind: ImportKind): string | undefined {
    if (/^(\.\.?(\/|$)|\/)/.test(specifier)) {
      const path = relativeTo(folder, specifier)
      return /(^|\/)\.{0,2}$/.test(specifier) ? this.asFolder(path) : this.asPath(path)
    }
    const aliased = firstFound(aliasedPaths(this.compilerOptions(folder), specifier), (it) => this.asPath(it))
    if (aliased) return aliased

    const own = this.packageAt(folder)
    if (specifier.startsWith('#')) return own && this.mapped('imports', own.folder, specifier, kind)
    const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]*)(.*)$/s.exec(specifier)!
    if (own?.manifest.name === name && own.manifest.exports) {
      return this.mapped('exports', own.folder, `.${subpath}`, kind)
    }
    return firstFound(ancestors(folder), (above) => {
      const root = joinPath(above, `node_modules/${name}`)
      if (this.manifestIn(root)?.exports) return this.mapped('exports', root, `.${subpath}`, kind)
      return this.asPath(relativeTo(root, `.${subpath}`))
    })
  }

  private mapped(
    field: 'exports' | 'imports',
    root: string,
    entry: string,
    kind: ImportKind,
  ): string | undefined {
    const conditions = [this.platform, kind, ...this.conditions]
    let targets: string[]
    try {
      targets = { exports, imports }[field](this.manifestIn(root), entry, { conditions, unsafe: true }) ?? []
    } catch (error) {
      const code = field === 'exports' ? 'ERR_PACKAGE_PATH_NOT_EXPORTED' : 'ERR_PACKAGE_IMPORT_NOT_DEFINED'
      throw Object.assign(new Error(messageOf(error)), { code })
    }
    return firstFound(targets, (target) => this.find(target, root, kind))
  }

  private asPath(path: string): string | undefined {
    return this.asFile(path) ?? this.asFolder(path)
  }

  private asFile(path: string): string | undefined {
    const sources = [path.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'), path.replace(/\.js$/, '.tsx')]
    const candidates = [path, ...EXTENSIONS.map((extension) => path + extension), ...sources]
    return candidates.find((candidate) => this.files.kind(candidate) === 'file')
  }

  private asFolder(folder: string): string | undefined {
    if (this.files.kind(folder) !== 'folder') return undefined
    const manifest = this.manifestIn(folder)
    const fields = this.platform === 'browser' ? [manifest?.browser, manifest?.module] : []
    const entries = [...fields, manifest?.main, '.'].filter((entry) => typeof entry === 'string')
    return firstFound(entries, (entry) => {
      const path = relativeTo(folder, entry)
      return (path === folder ? undefined : this.asFile(path)) ?? this.asFile(joinPath(path, 'index'))
    })
  }

  private browserMap(at: string): { folder: string; map: Record<string, string | false> } | undefined {
    const own = this.platform === 'browser' ? this.packageAt(at) : undefined
    const map = own?.manifest.browser
    if (typeof map !== 'object' || Array.isArray(map)) return undefined
    return { folder: own!.folder, map: Object.assign(Object.create(null), map) }
  }

  private forBrowser(path: string): string | false | undefined {
    const { folder = '', map = {} } = this.browserMap(dirname(path)) ?? {}
    const key = Object.keys(map).find((it) => /[./]/.test(it) && this.asFile(relativeTo(folder, it)) === path)
    return key === undefined ? path : map[key] && this.asPath(relativeTo(folder, map[key]))
  }

  private manifestIn(folder: string): Manifest | undefined {
    if (!this.manifests.has(folder)) {
      const path = joinPath(folder, 'package.json')
      try {
        this.manifests.set(folder, JSON.parse(this.files.text(path) ?? 'null') ?? undefined)
      } catch (error) {
        const invalid = new Error(`${path} is not valid JSON: ${messageOf(error)}`)
        throw Object.assign(invalid, { code: 'ERR_INVALID_PACKAGE_CONFIG' })
      }
    }
    return this.manifests.get(folder)
  }
}

function firstFound(
  candidates: string[],
  find: (candidate: string) => string | undefined,
): string | undefined {
  for (const candidate of candidates) {
    const found = find(candidate)
    if (found) return found
  }
  return undefined
}
