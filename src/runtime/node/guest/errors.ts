/** An error with one of Node's `code`s, which programs test for. */
export const nodeError = (code: string, message: string, Type: ErrorConstructor = Error): Error =>
  Object.assign(new Type(message), { code })

/** `what` completes "The embedded engine cannot …". */
export const unsupported = (what: string): Error =>
  nodeError(
    'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM',
    `The embedded engine cannot ${what}. That needs the WebContainer engine, which runs only online.`,
  )

/** Members that exist, so that a package which mentions them loads, and that fail when they are used. */
export function refusing(module: string, what: string, names: string): Record<string, () => never> {
  const member = (name: string) =>
    function () {
      throw unsupported(`${what} (${module}.${name})`)
    }
  return Object.fromEntries(names.split(' ').map((name) => [name, member(name)]))
}

export function checkCallback(callback: unknown): void {
  if (typeof callback === 'function') return
  throw nodeError('ERR_INVALID_ARG_TYPE', 'The "callback" argument must be of type function.', TypeError)
}
