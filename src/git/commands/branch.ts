import { switchTree } from '../checkout'
import { asLines } from '../format/paths'
import { commitNamed, findRevision, isAncestor, trackingOf, upstreamOf } from '../history'
import { formatSignature, readCommit, shortId, signature, subjectOf, writeObject } from '../objects'
import { checkNothingPending } from '../pending'
import { appendReflog, checkRefName, readHead, readRef, readReflog, refsIn, writeRef } from '../refs'
import { listRemotes, setUpstream } from '../remote/remotes'
import { writeGitFiles, type Repository } from '../repository'
import { encodeText } from '../../fs/text'
import { onlyReads } from '../../protocol/git-command-line'
import { tidy } from './commit'
import { revisionsAndPaths } from './diff'
import { checkoutPaths } from './files'
import { wildcard, type Invocation, type LocalCommand, type Outcome } from './invocation'
import { describeGap } from './status'

const tipOf = (repo: Repository, name: string): Promise<string | undefined> =>
  readRef(repo, `refs/heads/${name}`)

export const branch: LocalCommand = async (repo, call) => {
  const [name, start] = call.operands
  const current = (await readHead(repo)).branch
  if (onlyReads(call.line))
    return call.has('show-current') ? asLines(current ? [current] : []) : listBranches(repo, call)
  if (call.has('all', 'remotes'))
    throw new Error('-a and -r only list branches here. Add --list to give a pattern.')
  if (call.has('delete', 'D')) return deleteBranches(repo, call, current)
  if (call.has('move'))
    return start ? renameBranch(repo, name, start) : renameBranch(repo, current, name ?? '')
  const upstream = call.value('set-upstream-to')
  if (upstream === undefined) return createBranch(repo, name!, start)
  const local = name ?? current
  const note = local && (await tipOf(repo, local)) && (await track(repo, local, upstream))
  if (!note)
    throw new Error(`cannot make '${local ?? 'HEAD'}' track '${upstream}': one of them is not a branch`)
  return note
}

async function listBranches(repo: Repository, call: Invocation): Promise<string> {
  const head = await readHead(repo)
  const locals = call.has('remotes') ? [] : await refsIn(repo, 'refs/heads')
  const remotes = (call.has('remotes', 'all') ? await refsIn(repo, 'refs/remotes') : [])
    .filter(({ name }) => !name.endsWith('/HEAD'))
    .map(({ name, id }) => ({ name: call.has('all') ? `remotes/${name}` : name, id }))
  const detached =
    head.branch || call.has('remotes')
      ? []
      : [{ name: `(HEAD detached at ${shortId(head.id!)})`, id: head.id! }]
  const into = call.has('merged', 'no-merged')
    ? await commitNamed(repo, call.operands[0] ?? 'HEAD')
    : undefined
  const patterns = into ? [] : call.operands.map(wildcard)

  const rows: { name: string; id: string }[] = []
  for (const row of [...detached, ...locals, ...remotes]) {
    if (patterns[0] && !patterns.some((pattern) => pattern.test(row.name))) continue
    if (!into || (await isAncestor(repo, row.id, into.id)) === call.has('merged')) rows.push(row)
  }
  const width = rows.reduce((widest, { name }) => Math.max(widest, name.length), 0)
  const lines = rows.map(async (row) => {
    const { name, id } = row
    const mark = name === head.branch || row === detached[0] ? '*' : ' '
    if (!call.has('verbose')) return `${mark} ${name}`
    const tracking = await trackingOf(repo, { branch: name, id })
    const note =
      tracking &&
      [call.values('verbose').length > 1 && tracking.name, describeGap(tracking)].filter(Boolean).join(': ')
    return `${mark} ${name.padEnd(width)} ${shortId(id)} ${note ? `[${note}] ` : ''}${subjectOf((await readCommit(repo, id)).message)}`
  })
  return asLines(await Promise.all(lines))
}

async function checkFree(repo: Repository, folder: 'heads' | 'tags', name: string): Promise<void> {
  const kind = folder === 'heads' ? 'branch' : 'tag'
  checkRefName(name, kind)
  // Refs are files, so `a` and `a/b` cannot both exist.
  const taken = (await refsIn(repo, `refs/${folder}`)).find(
    (ref) => `${ref.name}/`.startsWith(`${name}/`) || name.startsWith(`${ref.name}/`),
  )
  if (taken) throw new Error(`a ${kind} named '${taken.name}' already exists`)
}

async function createBranch(repo: Repository, name: string, start = 'HEAD'): Promise<string> {
  await checkFree(repo, 'heads', name)
  if (start === 'HEAD' && !(await readHead(repo)).id) return ''
  await writeRef(repo, `refs/heads/${name}`, (await commitNamed(repo, start)).id)
  return (await track(repo, name, start)) ?? ''
}

/** Undefined if `upstream` is not a remote's branch. */
async function track(repo: Repository, local: string, upstream: string): Promise<string | undefined> {
  const remote = (await listRemotes(repo)).find(({ name }) => upstream.startsWith(`${name}/`))?.name
  if (!remote || !(await readRef(repo, `refs/remotes/${upstream}`))) return undefined
  return setUpstream(repo, local, { remote, branch: upstream.slice(remote.length + 1) })
}

async function deleteBranches(
  repo: Repository,
  call: Invocation,
  current: string | undefined,
): Promise<string> {
  const lines: string[] = []
  for (const name of call.operands) {
    const id = await tipOf(repo, name)
    if (!id) throw new Error(`branch '${name}' not found.`)
    if (name === current) throw new Error(`Cannot delete branch '${name}', which is checked out.`)
    const keeper = (await upstreamOf(repo, name))?.id ?? (await readHead(repo)).id
    if (!call.has('D') && !(keeper && (await isAncestor(repo, id, keeper)))) {
      throw new Error(
        `The branch '${name}' is not fully merged.\nIf you are sure you want to delete it, run 'git branch -D ${name}'.`,
      )
    }
    await writeRef(repo, `refs/heads/${name}`, undefined)
    await setUpstream(repo, name, undefined)
    lines.push(`Deleted branch ${name} (was ${shortId(id)}).`)
  }
  return asLines(lines)
}

async function renameBranch(repo: Repository, from: string | undefined, to: string): Promise<string> {
  const isCurrent = from === (await readHead(repo)).branch
  const id = from && (await tipOf(repo, from))
  if (!from || !(id || isCurrent)) throw new Error(`No branch named '${from ?? 'HEAD'}'.`)
  const upstream = await upstreamOf(repo, from)
  await writeRef(repo, `refs/heads/${from}`, undefined)
  await checkFree(repo, 'heads', to)
  await writeRef(repo, `refs/heads/${to}`, id)
  await setUpstream(repo, from, undefined)
  await setUpstream(repo, to, upstream)
  if (isCurrent) await writeGitFiles(repo, { HEAD: `ref: refs/heads/${to}\n` })
  return ''
}

export const checkout: LocalCommand = async (repo, call) => {
  const [first = ''] = call.operands
  const isBranch =
    call.has('b') ||
    (call.paths.length === 1 && !call.line.paths && (first === '-' || (await remoteBranchFor(repo, first))))
  const { revisions, paths } = isBranch ? { revisions: [], paths: [] } : await revisionsAndPaths(repo, call)
  return paths[0] ? checkoutPaths(repo, call, revisions[0], paths) : switchBranch(repo, call)
}

/** `origin/topic` for `topic`, if just one remote has it. */
async function remoteBranchFor(repo: Repository, name: string): Promise<string | undefined> {
  const found = (await refsIn(repo, 'refs/remotes')).filter(
    (ref) => ref.name.replace(/^[^/]+\//, '') === name,
  )
  return found.length === 1 && name !== 'HEAD' ? found[0]!.name : undefined
}

async function previousBranch(repo: Repository): Promise<string> {
  const moves = (await readReflog(repo, 'HEAD')).map(
    ({ reason }) => /^checkout: moving from (\S+)/.exec(reason)?.[1],
  )
  return moves.find(Boolean) ?? '@{-1}'
}

export async function switchBranch(repo: Repository, call: Invocation): Promise<Outcome> {
  await checkNothingPending(repo)
  const head = await readHead(repo)
  const named = call.operands[0] === '-' ? await previousBranch(repo) : call.operands[0]
  let created =
    call.value('b') ??
    call.value('create') ??
    (call.has('track') ? named?.replace(/^[^/]+\//, '') : undefined)
  if (created === undefined && !call.has('detach') && (named ?? 'HEAD') === 'HEAD')
    throw new Error('missing branch or commit argument')
  let start = named ?? 'HEAD'
  const guess =
    created === undefined &&
    !call.has('detach') &&
    !(await findRevision(repo, start)) &&
    (await remoteBranchFor(repo, start))
  if (guess) [created, start] = [start, guess]

  const stdout = created === undefined ? '' : await createBranch(repo, created, start)
  const name = created ?? (!call.has('detach') && (await tipOf(repo, start)) ? start : undefined)
  const target =
    name && !(await tipOf(repo, name))
      ? undefined
      : await commitNamed(repo, name ? `refs/heads/${name}` : start)
  if (!name && call.line.name === 'switch' && !call.has('detach'))
    throw new Error(`a branch is expected, got '${start}' (use --detach)`)

  if (target) await switchTree(repo, head.tree, target.tree, 'checkout')
  await writeGitFiles(repo, { HEAD: name ? `ref: refs/heads/${name}\n` : `${target!.id}\n` })
  if (target)
    await appendReflog(
      repo,
      'HEAD',
      head.id,
      target.id,
      `checkout: moving from ${head.branch ?? head.id} to ${name ?? start}`,
    )
  if (!name) return { stderr: `HEAD is now at ${shortId(target!.id)} ${subjectOf(target!.message)}\n` }
  const how =
    name === head.branch ? 'Already on' : created ? 'Switched to a new branch' : 'Switched to branch'
  return { stdout, stderr: `${how} '${name}'\n` }
}

export const tag: LocalCommand = async (repo, call) => {
  const [name = '', target = 'HEAD'] = call.operands
  const tags = await refsIn(repo, 'refs/tags')
  if (onlyReads(call.line))
    return asLines(tags.map((ref) => ref.name).filter((each) => wildcard(name || '*').test(each)))
  if (call.has('delete')) {
    const lines: string[] = []
    for (const each of call.operands) {
      const id = tags.find((ref) => ref.name === each)?.id
      if (!id) throw new Error(`tag '${each}' not found.`)
      await writeRef(repo, `refs/tags/${each}`, undefined)
      lines.push(`Deleted tag '${each}' (was ${shortId(id)})`)
    }
    return asLines(lines)
  }
  await checkFree(repo, 'tags', name)
  const { id } = await commitNamed(repo, target)
  const message = tidy(call.values('message').join('\n\n'))
  if (call.has('annotate') && !message) throw new Error('An annotated tag needs a message: give it with -m.')
  const text = `object ${id}\ntype commit\ntag ${name}\ntagger ${formatSignature(await signature(repo))}\n\n${message}`
  await writeRef(
    repo,
    `refs/tags/${name}`,
    message ? await writeObject(repo, { type: 'tag', body: encodeText(text) }) : id,
  )
  return ''
}
