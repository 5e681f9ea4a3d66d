import path from 'node:path'
import { decodeText } from '../../../../fs/text'
import type { ModuleFiles } from '../../../compile/module-files'
import { Resolver, type ImportKind } from '../../../compile/resolver'
import { transpile } from '../channel'
import { nodeError, unsupported } from '../errors'
import { syntaxError } from '../stack'
import { fs } from '../volume'
import { compile, type Compiled } from './compile'

// Taken now, so that a test which spies on `fs` does not change how modules load.
const { statSync, readFileSync, realpathSync } = fs

const TYPED = /\.([cm]?ts|[jt]sx)$/

export const readText = (file: string): string => decodeText(readFileSync(file))

const files: ModuleFiles = {
  kind(file) {
    try {
      const stats = statSync(`/${file}`, { throwIfNoEntry: false })
      return stats && (stats.isDirectory() ? 'folder' : 'file')
    } catch {
      // The path leads through a file.
      return undefined
    }
  },
  text: (file) => (files.kind(file) === 'file' ? readText(`/${file}`) : undefined),
  real: (file) => realpathSync(`/${file}`).slice(1),
}

/** Finds and compiles files. What it keeps holds no state of the program's, so test files share it. */
export class Sources {
  /** Whether the project's JavaScript may mix ESM and CommonJS as its TypeScript may. */
  readonly isLenient: boolean
  private readonly resolver = new Resolver(files, 'node', ['module-sync'])
  private readonly texts = new Map<string, string>()
  private readonly compiled = new Map<string, () => Compiled>()
  private readonly preparing = new Map<string, Promise<void>>()

  constructor(isLenient = false) {
    this.isLenient = isLenient
  }

  /** Adds a module that is not on the disk, such as the text after `node -e`. */
  define(file: string, text: string): void {
    this.texts.set(file, text)
  }

  resolve(specifier: string, importer: string, kind: ImportKind): string {
    if (this.texts.has(specifier)) return specifier
    const found = this.resolver.resolve(specifier, importer.slice(1), kind)
    if (found) return `/${found}`
    const isPath = /^[./#]/.test(specifier)
    const from = importer.endsWith('/') ? '' : ` imported from ${importer}`
    const hint = isPath ? '' : '. If it is a package, install it with npm install'
    const code = kind === 'import' ? 'ERR_MODULE_NOT_FOUND' : 'MODULE_NOT_FOUND'
    throw nodeError(code, `Cannot find module '${specifier}'${from}${hint}`)
  }

  /** Whether a default import in this file looks through `__esModule`, as compiled TypeScript does. */
  usesInterop(file: string): boolean {
    return this.isLenient || (TYPED.test(file) && !this.isModule(file))
  }

  /** Compiles a file, if it is code, and returns what it is seen to ask for. */
  async importsOf(file: string): Promise<string[]> {
    if (!this.texts.has(file) && !/\.[cm]?[jt]sx?$|\/[^./]+$/.test(file)) return []
    if (TYPED.test(file) && !this.preparing.has(file)) this.preparing.set(file, this.transpile(file))
    await this.preparing.get(file)
    return this.get(file).specifiers
  }

  get(file: string): Compiled {
    if (file.endsWith('.node')) throw unsupported(`load native addons (${file})`)
    if (this.compiled.has(file)) return this.compiled.get(file)!()
    if (TYPED.test(file)) {
      throw unsupported(`require TypeScript by a computed name (${file}), though import() can load it`)
    }
    const text = this.textOf(file)
    return this.remember(file, text, text)
  }

  /** Makes the next `get` read the file again. */
  forget(file: string): void {
    if (!TYPED.test(file)) this.compiled.delete(file)
  }

  private async transpile(file: string): Promise<void> {
    try {
      const text = this.textOf(file)
      const tsconfig = JSON.stringify(this.resolver.compilerOptions(path.dirname(file).slice(1)))
      const result = await transpile({ path: file, text, tsconfig })
      if ('error' in result) throw syntaxError(result.error, text, { ...result, file })
      this.remember(file, text, result.code, result.map)
    } catch (error) {
      this.compiled.set(file, () => {
        throw error
      })
    }
  }

  private remember(file: string, text: string, code: string, map?: string): Compiled {
    const isLenient = TYPED.test(file) || (this.isLenient && !file.includes('/node_modules/'))
    const compiled = compile({ file, text, code, map }, this.isModule(file), isLenient)
    this.compiled.set(file, () => compiled)
    return compiled
  }

  private textOf(file: string): string {
    return this.texts.get(file) ?? readText(file)
  }

  private isModule(file: string): boolean {
    if (/\.[cm][jt]s$/.test(file) || this.texts.has(file)) return /\.m[jt]s$/.test(file)
    return this.resolver.packageAt(path.dirname(file).slice(1))?.manifest.type === 'module'
  }
}
