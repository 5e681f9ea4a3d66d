import { Errors, expandOid } from 'isomorphic-git'
import { readCommit, readObject, type Commit } from './objects'
import { readHead, readRef, readReflog, refsIn } from './refs'
import { readConfig, readGitFile, type Repository } from './repository'
import { EMPTY_TREE } from './trees'

/** The commits whose parents were not fetched. */
export const shallowCommits = async (repo: Repository): Promise<Set<string>> =>
  new Set((await readGitFile(repo, 'shallow'))?.match(/\w+/g))

/** Reads commits as git sees them: one at the edge of a shallow history has no parents. */
export async function commitReader(repo: Repository): Promise<(id: string) => Promise<Commit>> {
  const shallow = await shallowCommits(repo)
  return async (id) => {
    const commit = await readCommit(repo, id)
    return shallow.has(commit.id) ? { ...commit, parent: [] } : commit
  }
}

const timeOf = (commit: Commit): number => commit.committer.timestamp

/** Newest first, and first come, first served among equals. */
function enqueue(queue: Commit[], commit: Commit): void {
  queue.splice(queue.findLastIndex((other) => timeOf(other) >= timeOf(commit)) + 1, 0, commit)
}

const [LEFT, RIGHT, BOTH, BELOW_COMMON] = [1, 2, 3, 4]

/** What only each side reaches, and where they meet. It reads no further back than they differ. */
export async function compareHistories(
  repo: Repository,
  left: readonly string[],
  right: readonly string[],
): Promise<{ onlyLeft: Set<string>; onlyRight: Set<string>; bases: string[] }> {
  const read = await commitReader(repo)
  const marks = new Map<string, number>()
  const queue: Commit[] = []
  async function mark(id: string, bits: number): Promise<void> {
    const old = marks.get(id) ?? 0
    if ((old | bits) === old) return
    marks.set(id, old | bits)
    enqueue(queue, await read(id))
  }
  for (const id of left) await mark(id, LEFT)
  for (const id of right) await mark(id, RIGHT)

  // Commits of the same second come in no sure order, so the walk goes on until it is past them all.
  let oldest = Infinity
  const isOpen = ({ id }: Commit) => !(marks.get(id)! & BELOW_COMMON)
  while (queue.some(isOpen) || (queue[0] && timeOf(queue[0]) >= oldest)) {
    const commit = queue.shift()!
    const bits = marks.get(commit.id)!
    if (isOpen(commit)) oldest = Math.min(oldest, timeOf(commit))
    for (const parent of commit.parent) await mark(parent, bits === BOTH ? bits | BELOW_COMMON : bits)
  }
  const marked = (bits: number) => [...marks].filter(([, found]) => found === bits).map(([id]) => id)
  return { onlyLeft: new Set(marked(LEFT)), onlyRight: new Set(marked(RIGHT)), bases: marked(BOTH) }
}

export const isAncestor = async (repo: Repository, ancestor: string, of: string): Promise<boolean> =>
  (await compareHistories(repo, [ancestor], [of])).onlyLeft.size === 0

export interface Walk {
  include: readonly string[]
  exclude?: readonly string[]
  /** Which of a commit's parents to go on with. */
  follow?: (commit: Commit) => readonly string[] | Promise<readonly string[]>
}

/** In the order of `git log`. */
export async function* walkHistory(
  repo: Repository,
  { include, exclude = [], follow }: Walk,
): AsyncGenerator<Commit> {
  const read = await commitReader(repo)
  const wanted = exclude.length > 0 ? (await compareHistories(repo, include, exclude)).onlyLeft : undefined
  const seen = new Set<string>()
  const queue: Commit[] = []
  async function meet(ids: readonly string[]): Promise<void> {
    for (const id of ids) {
      if (seen.has(id) || wanted?.has(id) === false) continue
      seen.add(id)
      enqueue(queue, await read(id))
    }
  }
  await meet(include)
  for (let commit = queue.shift(); commit; commit = queue.shift()) {
    yield commit
    await meet(follow ? await follow(commit) : commit.parent)
  }
}

/** No commit comes before one of its parents. */
export function parentsFirst(commits: readonly Commit[]): Commit[] {
  const left = new Map(commits.map((commit) => [commit.id, commit]))
  const sorted: Commit[] = []
  const stack = [...commits].reverse()
  for (let commit = stack.at(-1); commit; commit = stack.at(-1)) {
    const waiting = commit.parent.map((id) => left.get(id)).find(Boolean)
    if (waiting) stack.push(waiting)
    else if (left.delete(stack.pop()!.id)) sorted.push(commit)
  }
  return sorted
}

export interface Upstream {
  remote: string
  /** Its name on the remote. */
  branch: string
  /** As in `origin/main`. */
  name: string
  /** Undefined until it has been fetched, and after it was deleted. */
  id: string | undefined
}

export async function upstreamOf(repo: Repository, local: string | undefined): Promise<Upstream | undefined> {
  const remote = local && (await readConfig(repo, `branch.${local}.remote`))
  const branch = local && (await readConfig(repo, `branch.${local}.merge`))?.replace('refs/heads/', '')
  if (!remote || !branch || remote === '.') return undefined
  const name = `${remote}/${branch}`
  return { remote, branch, name, id: await readRef(repo, `refs/remotes/${name}`) }
}

export interface Tracking {
  name: string
  ahead: number
  behind: number
  isGone: boolean
}

export async function trackingOf(
  repo: Repository,
  { branch, id }: { branch: string | undefined; id: string | undefined },
): Promise<Tracking | undefined> {
  const upstream = await upstreamOf(repo, branch)
  if (!upstream) return undefined
  if (!id || !upstream.id) return { name: upstream.name, ahead: 0, behind: 0, isGone: true }
  const { onlyLeft, onlyRight } = await compareHistories(repo, [id], [upstream.id])
  return { name: upstream.name, ahead: onlyLeft.size, behind: onlyRight.size, isGone: false }
}

/** The names that `git log --decorate` shows, by commit. */
export async function decorations(repo: Repository): Promise<Map<string, string[]>> {
  const head = await readHead(repo)
  const names = new Map<string, string[]>()
  const add = (id: string, name: string) => names.set(id, [name, ...(names.get(id) ?? [])])
  for (const { name, id } of await refsIn(repo, 'refs/heads')) if (name !== head.branch) add(id, name)
  for (const { name, id } of await refsIn(repo, 'refs/remotes')) add(id, name)
  for (const { name, id } of await refsIn(repo, 'refs/tags')) {
    const commit = await readCommit(repo, id).catch(() => undefined)
    if (commit) add(commit.id, `tag: ${name}`)
  }
  if (head.id) add(head.id, head.branch ? `HEAD -> ${head.branch}` : 'HEAD')
  return names
}

/** The object that a name of gitrevisions(7) stands for, such as `main~2`, `stash@{1}` or `@{u}`. */
export async function findRevision(repo: Repository, revision: string): Promise<string | undefined> {
  const [, name = '', selector, steps = ''] = /^([^~^]*?)(?:@\{([^}]*)\})?([~^].*)?$/s.exec(revision) ?? []
  if (!revision || !/^(\^\{(commit)?\}|[~^]\d*)*$/.test(steps)) return undefined
  const read = await commitReader(repo)
  let id = await findName(repo, name === '@' || (!name && selector) ? 'HEAD' : name, selector)
  for (const [, sign, digits] of steps.replace(/\^\{\w*\}/g, '^0').matchAll(/([~^])(\d*)/g)) {
    const count = Number(digits || 1)
    if (id) id = (await read(id)).id
    if (sign === '^' && count > 0 && id) id = (await read(id)).parent[count - 1]
    for (let left = sign === '~' ? count : 0; left > 0 && id; left--) id = (await read(id)).parent[0]
  }
  return id
}

async function findName(
  repo: Repository,
  name: string,
  selector: string | undefined,
): Promise<string | undefined> {
  if (selector === 'u' || selector === 'upstream') {
    return (await upstreamOf(repo, name === 'HEAD' ? (await readHead(repo)).branch : name))?.id
  }
  if (selector) return (await readReflog(repo, name === 'stash' ? 'refs/stash' : name))[Number(selector)]?.id
  try {
    const isId = /^[0-9a-f]{40}$/.test(name)
    const id = isId ? name : await findRef(repo, name)
    if (isId) await readObject(repo, name)
    return id ?? (/^[0-9a-f]{4,39}$/.test(name) ? await expandOid({ ...repo.iso, oid: name }) : undefined)
  } catch (error) {
    if (!(error instanceof Errors.NotFoundError)) throw error
    return undefined
  }
}

async function findRef(repo: Repository, name: string): Promise<string | undefined> {
  const exact = /^(refs\/|([A-Z_]+_)?HEAD$)/.test(name) ? [name] : []
  const places = ['refs/', 'refs/tags/', 'refs/heads/', 'refs/remotes/'].map((folder) => folder + name)
  for (const ref of [...exact, ...places, `refs/remotes/${name}/HEAD`]) {
    const id = await readRef(repo, ref)
    if (id) return id
  }
  return undefined
}

export async function commitNamed(repo: Repository, revision: string): Promise<Commit> {
  const id = await findRevision(repo, revision)
  if (id) return (await commitReader(repo))(id)
  const isShallow = (await shallowCommits(repo)).size > 0
  throw new Error(`bad revision '${revision}'${isShallow ? ` (${DEEPEN})` : ''}`)
}

export const DEEPEN = 'this clone is shallow: git fetch --deepen=50 brings more of its history'

export async function parentTree(repo: Repository, commit: Commit): Promise<string> {
  return commit.parent[0] ? (await readCommit(repo, commit.parent[0])).tree : EMPTY_TREE
}
