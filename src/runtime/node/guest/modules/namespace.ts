export type Namespace = Record<string, unknown>

/** Who has `export *` from each namespace. In a cycle, a name can arrive after they have copied it. */
const reExporters = new WeakMap<Namespace, Namespace[]>()

export function createNamespace(): Namespace {
  const namespace: Namespace = Object.create(null)
  return Object.defineProperties(namespace, {
    [Symbol.toStringTag]: { value: 'Module' },
    [Symbol.for('nodejs.util.inspect.custom')]: { value: () => ({ ...namespace }) },
  })
}

/** The properties are configurable, so that `vi.spyOn` can replace an export. */
export function addExports(namespace: Namespace, getters: Record<string, () => unknown>): void {
  for (const name of Object.keys(getters)) {
    if (Object.hasOwn(namespace, name)) continue
    Object.defineProperty(namespace, name, { get: getters[name], enumerable: true, configurable: true })
    if (name === 'default') continue
    for (const other of reExporters.get(namespace) ?? []) addExports(other, { [name]: () => namespace[name] })
  }
}

export function exportAll(namespace: Namespace, from: Namespace): void {
  reExporters.set(from, [...(reExporters.get(from) ?? []), namespace])
  for (const name of Object.keys(from))
    if (name !== 'default') addExports(namespace, { [name]: () => from[name] })
}

/** A namespace lists its names in order, wherever they came from. */
export function sortExports(namespace: Namespace): void {
  for (const name of Object.keys(namespace).sort()) {
    const descriptor = Object.getOwnPropertyDescriptor(namespace, name)!
    delete namespace[name]
    Object.defineProperty(namespace, name, descriptor)
  }
}

/** How `import` sees CommonJS. With `interop`, one that was compiled from ESM has its own default, as in bundlers. */
export function namespaceOf(exports: unknown, interop: boolean): Namespace {
  const namespace = createNamespace()
  const members = Object(exports) as Namespace
  const hasDefault = interop && members.__esModule && 'default' in members
  addExports(namespace, { default: () => (hasDefault ? members.default : exports) })
  if (members === exports) {
    addExports(namespace, Object.fromEntries(Object.keys(members).map((name) => [name, () => members[name]])))
  }
  return namespace
}
