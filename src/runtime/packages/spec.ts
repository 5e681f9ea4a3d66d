import satisfies from 'semver/functions/satisfies'
import validRange from 'semver/ranges/valid'

/** What a dependency asks the registry for. */
export interface Spec {
  /** The registry's name for it. Under an alias, that is not the name of its folder. */
  name: string
  /** A semver range, or a dist-tag such as `latest`. */
  wanted: string
}

const LOOSE = { loose: true }

/** Also what makes a name safe as a folder and in a URL. */
export const isPackageName = (name: string): boolean =>
  name.length <= 214 && name !== 'node_modules' && /^(@[\w~-][\w.~-]*\/[\w~-]|[a-z\d~-])[\w.~-]*$/i.test(name)

export const isRange = (wanted: string): boolean => validRange(wanted, LOOSE) !== null

export const isInRange = (version: string, range: string): boolean => satisfies(version, range, LOOSE)

/** Splits `name@spec`, minding the `@` of a scope. */
export function splitSpec(text: string): [name: string, spec: string] {
  const at = text.indexOf('@', 1)
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)]
}

export function parseSpec(folder: string, written: string): Spec {
  const [name, rest] = written.startsWith('npm:') ? splitSpec(written.slice(4)) : [folder, written]
  const wanted = rest.trim() || '*'
  const label = written ? `${folder}@${written}` : folder
  if (/[:/]|^\.|\.tgz$/.test(wanted) || /^[^@].*[:/]|^\.|\.tgz$/.test(folder)) {
    throw notFromRegistry(label)
  }
  if (![folder, name].every(isPackageName)) throw new Error(`"${label}" is not a valid package name.`)
  if (!isRange(wanted) && !/^[\w.-]+$/.test(wanted)) {
    throw new Error(`"${wanted}" is neither a version range nor a tag (in ${label}).`)
  }
  return { name, wanted }
}

/** As in npm, whatever is installed meets a tag, since only the registry knows what the tag means today. */
export const meets = (found: { name: string; version: string }, { name, wanted }: Spec): boolean =>
  found.name === name && (wanted === '*' || !isRange(wanted) || isInRange(found.version, wanted))

export const notFromRegistry = (what: string): Error =>
  new Error(
    `${what} comes from git, a URL or a folder. The embedded engine installs only from the registry; use WebContainer for it.`,
  )
