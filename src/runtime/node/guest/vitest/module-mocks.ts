import path from 'node:path'
import { mockObject } from '@vitest/mocker'
import { SpyModule } from 'vitest/internal/browser'
import type { Imported, Loader } from '../modules/loader'
import { addExports, createNamespace, namespaceOf, type Namespace } from '../modules/namespace'
import { readText } from '../modules/sources'
import { placesIn } from '../stack'
import { fs } from '../volume'

type Factory = (importOriginal: () => Promise<Namespace>) => Namespace | Promise<Namespace>

interface Mock {
  create(): Promise<Namespace>
  module?: Imported
}

const STYLES = /\.(css|s[ac]ss|less|styl)$/
const ASSETS = /\.(svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|mp[34]|webm|wav|pdf|txt)$|\?url$/

function automock<Value>(value: Value, { spy = false } = {}): Value {
  const { createMockInstance } = SpyModule
  const globalConstructors = { Object, Function, Array, Map, RegExp }
  return mockObject({ type: spy ? 'autospy' : 'automock', globalConstructors, createMockInstance }, { value })
    .value
}

/** `vi.mock` and its kin, and what Vite makes of imports that are not code. */
export function createModuleMocks(loader: () => Loader, root: string, testFile: string) {
  const mocks = new Map<string, Mock>()
  const caller = () => placesIn(new Error().stack)[0]?.file ?? testFile

  /** A module that is not there can still be mocked. */
  function idOf(specifier: string, importer: string): string {
    try {
      return loader().resolve(specifier, importer)
    } catch {
      return specifier.startsWith('.') ? path.resolve(path.dirname(importer), specifier) : specifier
    }
  }

  async function importMock(
    specifier: string,
    importer: string,
    options?: { spy?: boolean },
  ): Promise<Namespace> {
    const id = idOf(specifier, importer)
    const isPackage = !id.startsWith('/') || id.includes('/node_modules/')
    const written = isPackage
      ? path.join(root, '__mocks__', specifier.replace(/^node:/, ''))
      : path.join(path.dirname(id), '__mocks__', path.basename(id))
    const manual = ['', '.ts', '.js', '.cjs', '.mjs']
      .map((it) => written + it)
      .find((it) => fs.existsSync(it))
    if (manual && !options?.spy) return loader().importActual(manual, importer)
    return automock({ ...(await loader().importActual(specifier, importer)) }, options)
  }

  function mock(specifier: string, how?: Factory | { spy?: boolean }): void {
    const importer = caller()
    const original = () => loader().importActual(specifier, importer)
    const create = async () =>
      typeof how === 'function' ? how(original) : importMock(specifier, importer, how)
    mocks.set(idOf(specifier, importer), { create })
  }

  const unmock = (specifier: string) => void mocks.delete(idOf(specifier, caller()))

  function intercept(specifier: string, importer: string): Imported | undefined {
    const found = mocks.size > 0 ? mocks.get(idOf(specifier, importer)) : undefined
    if (found) return (found.module ??= startMock(specifier, found))
    const asDefault = (value: unknown) => ({ namespace: namespaceOf(value, false) })
    const file = () => loader().resolve(specifier.split('?')[0]!, importer)
    if (specifier.endsWith('?raw')) return asDefault(readText(file()))
    if (STYLES.test(specifier))
      return asDefault(
        new Proxy({}, { get: (_, name) => (typeof name === 'string' ? `_${name}` : undefined) }),
      )
    return ASSETS.test(specifier) ? asDefault(`/${path.relative(root, file())}`) : undefined
  }

  const api = {
    mock,
    doMock(specifier: string, how?: Factory | { spy?: boolean }): Disposable {
      const id = idOf(specifier, caller())
      mock(specifier, how)
      return { [Symbol.dispose]: () => mocks.delete(id) }
    },
    unmock,
    doUnmock: unmock,
    mockObject: automock,
    importActual: (specifier: string) => loader().importActual(specifier, caller()),
    importMock: (specifier: string) => importMock(specifier, caller()),
  }
  return { intercept, api }
}

function startMock(specifier: string, { create }: Mock): Imported {
  const exports = createNamespace()
  // As in Vitest, using an export that the factory left out is an error that says so.
  const namespace = new Proxy(exports, {
    get(_, name) {
      if (typeof name === 'symbol' || name === 'then' || name in exports) return Reflect.get(exports, name)
      throw new Error(
        `[vitest] No "${name}" export is defined on the "${specifier}" mock. Return it from the factory of vi.mock.`,
      )
    },
  })
  const pending = create().then((made) => {
    if (typeof made !== 'object' || !made)
      throw new TypeError(`[vitest] The factory of vi.mock("${specifier}") must return an object.`)
    addExports(exports, Object.fromEntries(Object.keys(made).map((name) => [name, () => made[name]])))
  })
  return { namespace, pending }
}
