// A project path is relative to the root, uses `/`, and holds no `.` or `..`. The root is ''.

const MAX_PATH_LENGTH = 4096
const MAX_DEPTH = 200

/** Turns a path as a person or a model writes it into a project path, or says why it is not one. */
export function normalizePath(written: string): string {
  if (written.length > MAX_PATH_LENGTH) {
    throw new Error(`The path "${written.slice(0, 60)}…" is longer than ${MAX_PATH_LENGTH} characters.`)
  }
  if (/\p{Cc}/u.test(written))
    throw new Error(`The path ${JSON.stringify(written)} holds a control character.`)
  const outside = () =>
    new Error(`"${written}" is outside the project. Use a path relative to its root, such as src/index.ts.`)
  if (/^([/\\].|~[/\\]|[a-z]:[/\\])/i.test(written)) throw outside()

  const names: string[] = []
  for (const name of written.split(/[/\\]/)) {
    if (name === '..' && names.pop() === undefined) throw outside()
    if (name !== '' && name !== '.' && name !== '..') names.push(name)
  }
  if (names.length > MAX_DEPTH) throw new Error(`The path is nested more than ${MAX_DEPTH} folders deep.`)
  return names.join('/')
}

/** Like `normalizePath`, for a path that must stay clear of git's own files. */
export function workingPath(written: string): string {
  const path = normalizePath(written)
  if (isInGitDir(path)) throw new Error(`"${written}" is inside .git, which only git commands may touch.`)
  return path
}

/** Covers the spellings that macOS and Windows resolve to `.git`, since projects are exported there. */
export const isInGitDir = (path: string): boolean => /(^|\/)(\.git|git~1)[. ]*(\/|:|$)/i.test(path)

export const isInNodeModules = (path: string): boolean => /(^|\/)node_modules(\/|$)/.test(path)

export const basename = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

export const dirname = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))

/** In lower case, without the dot. */
export const extension = (path: string): string => /[^/]\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? ''

export const joinPath = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name)

/** A folder is within itself. */
export const isWithin = (path: string, folder: string): boolean =>
  folder === '' || path === folder || path.startsWith(`${folder}/`)
