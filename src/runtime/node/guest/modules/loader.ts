import path from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { messageOf } from '../../../../fs/text'
import type { ImportKind } from '../../../compile/resolver'
import { builtins, NEEDS_PREFIX } from '../builtins'
import { nodeError } from '../errors'
import { enqueue } from '../event-loop'
import type { DynamicImport, ModuleBody } from './compile'
import { addExports, createNamespace, exportAll, namespaceOf, sortExports, type Namespace } from './namespace'
import type { Request } from './rewrite'
import { readText, type Sources } from './sources'

/** Node's `module` object. */
interface CommonJsModule {
  id: string
  filename: string
  path: string
  exports: unknown
  loaded: boolean
  parent: CommonJsModule | undefined
  children: CommonJsModule[]
  paths: string[]
  require: Require
}

type Require = ((specifier: string) => unknown) & {
  resolve(specifier: string, options?: { paths?: string[] }): string
}

/** A module as `import` sees it. */
export interface Imported {
  namespace: Namespace
  /** Set while it waits, for a top-level `await` of its own or of a dependency. */
  pending?: Promise<void>
  waitsFor?: Imported
  /** Set once it has all its exports, so that a missing one is an error. */
  isComplete?: boolean
  failure?: { error: unknown }
}

/** How a test runner changes what modules get. */
export interface LoaderHooks {
  /** Modules that are built in, by specifier. */
  provided?: Record<string, unknown>
  alias?(specifier: string): string
  /** Added to `import.meta`. */
  meta?: object
  /** Takes the place of a module that is imported. */
  intercept?(specifier: string, importer: string): Imported | undefined
}

/** One process's modules, CommonJS and ESM. An id is a file's path, perhaps with a query, or a built-in's name. */
export class Loader {
  readonly sources: Sources
  /** Calls of `import()` that have not settled. */
  readonly dynamicImports = new Set<Promise<Namespace>>()
  private readonly hooks: LoaderHooks
  private readonly provided: Map<string, unknown>
  private readonly required: Record<string, CommonJsModule> = Object.create(null)
  private readonly imported = new Map<string, Imported>()
  private mainFile: string | undefined

  constructor(sources: Sources, hooks: LoaderHooks = {}) {
    this.sources = sources
    this.hooks = hooks
    this.provided = new Map(
      Object.entries({ ...builtins((file) => this.requireFrom(file)), ...hooks.provided }),
    )
  }

  async runMain(file: string): Promise<void> {
    this.mainFile = file
    await this.prepare(file)
    const run = () => settled(this.load(file, file))
    const compiled = this.sources.get(file)
    // With a top-level `await` it runs in a promise's job. Otherwise in a task, where `nextTick` callbacks come first.
    if (compiled.format === 'module' && compiled.isAsync) await run()
    else await new Promise((resolve) => enqueue(() => resolve(Promise.try(run))))
  }

  /** Compiles a file and what it is seen to import, so that running them need not wait. */
  async prepare(file: string, seen = new Set<string>()): Promise<void> {
    if (seen.has(file) || this.provided.has(file)) return
    seen.add(file)
    const visit = async (specifier: string) => this.prepare(fileOf(this.resolve(specifier, file)), seen)
    // A failure is left for the import that meets it, which may be inside a `try`.
    const specifiers = await this.sources.importsOf(file).catch(() => [])
    await Promise.allSettled(specifiers.map(visit))
  }

  resolve(written: string, importer: string, kind: ImportKind = 'import'): string {
    const specifier = this.hooks.alias?.(written) ?? written
    if (this.provided.has(specifier)) return specifier
    if (this.provided.has(`node:${specifier}`) && !NEEDS_PREFIX.test(specifier)) return `node:${specifier}`
    if (specifier.startsWith('node:')) {
      throw nodeError('ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${specifier}`)
    }
    const [, name = '', query = ''] = /^([^?]*)(.*)$/s.exec(specifier)!
    return this.sources.resolve(name.startsWith('file:') ? fileURLToPath(name) : name, importer, kind) + query
  }

  /** Passes over what `intercept` would put in its place. */
  async importActual(specifier: string, importer: string): Promise<Namespace> {
    const id = this.resolve(specifier, importer)
    await this.prepare(fileOf(id))
    return settled(this.load(id, importer))
  }

  async import(specifier: string, importer: string): Promise<Namespace> {
    const standIn = this.hooks.intercept?.(specifier, importer)
    return standIn ? settled(standIn) : this.importActual(specifier, importer)
  }

  /** Makes the project's own modules run again when they are next imported. */
  reset(): void {
    for (const id of [...this.imported.keys(), ...Object.keys(this.required)]) {
      if (id.includes('/node_modules/')) continue
      this.imported.delete(id)
      delete this.required[id]
    }
  }

  requireFrom(file: string): Require {
    const resolve: Require['resolve'] = (specifier, options) => {
      const [folder] = options?.paths ?? []
      const id = this.resolve(specifier, folder ? `${path.resolve(folder)}/` : file, 'require')
      return this.provided.has(id) ? specifier : id
    }
    const require = (specifier: string) => this.require(this.resolve(specifier, file, 'require'), file)
    const main = this.required[this.mainFile ?? '']
    return Object.assign(require, { resolve, main, cache: this.required, extensions: {} })
  }

  private require(id: string, parentFile: string): unknown {
    if (this.provided.has(id)) return this.provided.get(id)
    if (this.required[id]) return this.required[id].exports
    const compiled = id.endsWith('.json') ? undefined : this.sources.get(id)
    if (compiled?.format === 'module') return this.requireModule(id, parentFile)

    const folder = path.dirname(id)
    const parent = id === this.mainFile ? undefined : this.required[parentFile]
    const identity = { id: id === this.mainFile ? '.' : id, path: folder, filename: id }
    const module = {
      ...identity,
      exports: {},
      loaded: false,
      parent,
      children: [],
      paths: [],
    } as unknown as CommonJsModule
    this.required[id] = module
    module.require = this.requireFrom(id)
    try {
      if (!compiled) module.exports = parseJson(id)
      else
        compiled.run.call(
          module.exports,
          this.importFrom(id),
          module.exports,
          module.require,
          module,
          id,
          folder,
        )
    } catch (error) {
      delete this.required[id]
      throw error
    } finally {
      // Whoever removes it from `require.cache` wants to see the file as it is by then.
      if (!id.includes('/node_modules/')) this.sources.forget(id)
    }
    module.loaded = true
    return module.exports
  }

  private requireModule(id: string, parentFile: string): unknown {
    const { namespace, pending } = this.load(id, parentFile)
    if (pending) {
      throw nodeError(
        'ERR_REQUIRE_ASYNC_MODULE',
        `require() cannot load ${id}, which uses top-level await. Use import().`,
      )
    }
    if ('module.exports' in namespace) return namespace['module.exports']
    if ('default' in namespace) Reflect.defineProperty(namespace, '__esModule', { value: true })
    return namespace
  }

  private load(id: string, importer: string): Imported {
    const known = this.imported.get(id)
    if (known?.failure) throw known.failure.error
    if (known) return known
    const file = fileOf(id)
    const compiled = this.provided.has(id) || file.endsWith('.json') ? undefined : this.sources.get(file)
    if (compiled?.format !== 'module') {
      const interop = this.sources.usesInterop(importer)
      return { namespace: namespaceOf(this.require(file, importer), interop), isComplete: !interop }
    }

    const module: Imported = { namespace: createNamespace() }
    const fail = (error: unknown) => {
      module.failure = { error }
      throw error
    }
    this.imported.set(id, module)
    const define = (getters: Record<string, () => unknown>) => addExports(module.namespace, getters)
    const lenient = [this.requireFrom(file), file, path.dirname(file)]
    const start = compiled.start(this.importFrom(file), define, this.metaOf(id), ...lenient)
    try {
      module.pending = this.advance(module, file, start())
        ?.catch(fail)
        .finally(() => (module.pending = undefined))
    } catch (error) {
      fail(error)
    }
    return module
  }

  /** Runs a module's body to its end, synchronously for as long as nothing has to wait. */
  private advance(
    module: Imported,
    file: string,
    body: ModuleBody,
    first = body.next(),
  ): Promise<void> | undefined {
    for (let step = first; ;) {
      if (step instanceof Promise) return step.then((next) => this.advance(module, file, body, next))
      if (step.done) {
        sortExports(module.namespace)
        module.isComplete = !this.sources.isLenient
        return undefined
      }
      const request = step.value
      const dependency =
        this.hooks.intercept?.(request[0], file) ?? this.load(this.resolve(request[0], file), file)
      const resume = () => {
        module.waitsFor = undefined
        bind(module, dependency, request, file)
        return body.next(dependency.namespace)
      }
      if (dependency.pending && !leadsTo(dependency, module)) {
        module.waitsFor = dependency
        return dependency.pending.then(() => this.advance(module, file, body, resume()))
      }
      step = resume()
    }
  }

  private importFrom(file: string): DynamicImport {
    return (specifier) => {
      const importing = this.import(String(specifier), file)
      this.dynamicImports.add(importing)
      return importing.finally(() => this.dynamicImports.delete(importing))
    }
  }

  private metaOf(id: string): object {
    const file = fileOf(id)
    const urlOf = (it: string) =>
      it.startsWith('/') ? pathToFileURL(fileOf(it)).href + it.slice(fileOf(it).length) : it
    return {
      url: urlOf(id),
      filename: file,
      dirname: path.dirname(file),
      main: file === this.mainFile,
      resolve: (specifier: string) =>
        specifier.startsWith('.') ? new URL(specifier, urlOf(id)).href : urlOf(this.resolve(specifier, file)),
      ...this.hooks.meta,
    }
  }
}

const fileOf = (id: string): string => id.split('?')[0]!

async function settled(module: Imported): Promise<Namespace> {
  await module.pending
  return module.namespace
}

function bind(module: Imported, { namespace, isComplete }: Imported, request: Request, file: string): void {
  const [specifier, names, exportsAll] = request
  const missing = isComplete ? names.find((name) => !(name in namespace)) : undefined
  if (missing !== undefined) {
    throw new SyntaxError(
      `The requested module '${specifier}' does not provide an export named '${missing}', imported from ${file}`,
    )
  }
  if (exportsAll) exportAll(module.namespace, namespace)
}

/** Whether waiting for `from` would be waiting for `to` itself. */
function leadsTo(from: Imported | undefined, to: Imported): boolean {
  return from !== undefined && (from === to || leadsTo(from.waitsFor, to))
}

function parseJson(file: string): unknown {
  try {
    return JSON.parse(readText(file))
  } catch (error) {
    throw new SyntaxError(`${file}: ${messageOf(error)}`)
  }
}
