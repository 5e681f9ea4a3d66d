import { toWrites } from '../../fs/change'
import { NO_REBASE } from '../../protocol/git-command-line'
import { asLines } from '../format/paths'
import { isAncestor, upstreamOf } from '../history'
import { shortId } from '../objects'
import { advanceHead, checkRefName, readHead, readRef, refsIn, writeRef } from '../refs'
import { listRemotes, setUpstream, type NamedRemote } from '../remote/remotes'
import { connect, pullRequestPage, type Depth } from '../remote/transport'
import { readConfig, readGitFile, type Repository } from '../repository'
import type { Invocation, Outcome, Session } from './invocation'
import { mergeRevision } from './merge'

export type NetworkCommand = (session: Session, call: Invocation) => Promise<Outcome>

/** The network works on a copy of `.git`, so that nobody waits for it and a failure leaves no trace. */
async function keep(repo: Repository, { gitDir }: Repository): Promise<void> {
  for (const [hash, bytes] of gitDir.blobs.added) repo.gitDir.blobs.added.set(hash, bytes)
  const changes = gitDir
    .changes()
    .filter(({ path, after }) => repo.gitDir.tree.get(path)?.hash !== after?.hash)
  await repo.gitDir.apply(toWrites(changes))
}

async function chooseRemote(repo: Repository, written: string | undefined): Promise<NamedRemote> {
  const remotes = await listRemotes(repo)
  const name = written ?? (await upstreamOf(repo, (await readHead(repo)).branch))?.remote
  const chosen = name
    ? remotes.find((each) => each.name === name)
    : (remotes.find((each) => each.name === 'origin') ?? remotes[0])
  if (!chosen)
    throw new Error(`There is no ${name ? 'such ' : ''}remote. Add one with git remote add NAME URL.`)
  return chosen
}

function depthOf(call: Invocation): Depth {
  if (call.has('unshallow')) return 'all'
  const [total, more] = [call.count('depth'), call.count('deepen')]
  return total ? { total } : more ? { more } : 'new'
}

async function fetchInto(
  session: Session,
  call: Invocation,
  remote: NamedRemote,
  branch: string | undefined,
): Promise<string> {
  session.checkWritable()
  if (branch !== undefined) checkRefName(branch, 'branch')
  const copy = await session.look()
  const tips = async () =>
    new Map((await refsIn(copy, `refs/remotes/${remote.name}`)).map(({ name, id }) => [name, id]))
  const before = await tips()
  await (
    await connect(remote, session)
  ).fetch(copy, { branch, depth: depthOf(call), prunes: call.has('prune'), wantsTags: call.has('tags') })
  await session.change((repo) => keep(repo, copy))

  const rows: string[] = []
  const after = await tips()
  for (const name of new Set([...before.keys(), ...after.keys()])) {
    const [old, id] = [before.get(name), after.get(name)]
    if (old === id || name === 'HEAD') continue
    const isForced = old && id && !(await isAncestor(copy, old, id))
    const what = !old
      ? '* [new branch]'
      : !id
        ? '- [deleted]'
        : `${isForced ? '+' : ' '} ${shortId(old)}${isForced ? '...' : '..'}${shortId(id)}`
    rows.push(
      ` ${what.padEnd(19)} ${name.padEnd(10)} -> ${remote.name}/${name}${isForced ? '  (forced update)' : ''}`,
    )
  }
  return rows[0] ? asLines([`From ${remote.url}`, ...rows]) : ''
}

export const fetch: NetworkCommand = async (session, call) => {
  const repo = await session.look()
  const remotes = call.has('all') ? await listRemotes(repo) : [await chooseRemote(repo, call.operands[0])]
  let stderr = ''
  for (const remote of remotes) {
    for (const branch of call.operands[1] ? call.operands.slice(1) : [undefined])
      stderr += await fetchInto(session, call, remote, branch)
  }
  return { stderr }
}

export const pull: NetworkCommand = async (session, call) => {
  const seen = await session.look()
  const local = (await readHead(seen)).branch
  const remote = await chooseRemote(seen, call.operands[0])
  const upstream = await upstreamOf(seen, local)
  const branch = call.operands[1] ?? (upstream?.remote === remote.name ? upstream.branch : undefined)
  if (!branch)
    throw new Error('There is no tracking information for the current branch. Name one: git pull origin main')
  const stderr = await fetchInto(session, call, remote, branch)
  const merged = await session.change(async (repo) => {
    if ((await readHead(repo)).branch !== local)
      throw new Error('The branch was switched meanwhile, so nothing was merged.')
    return mergeRevision(repo, call, `${remote.name}/${branch}`, await whyNoMerge(repo, call, local))
  })
  return { stderr, ...(typeof merged === 'string' ? { stdout: merged } : merged) }
}

/** An imported repository may be set up never to make a merge commit in a pull. */
async function whyNoMerge(
  repo: Repository,
  call: Invocation,
  branch: string | undefined,
): Promise<string | undefined> {
  if (call.has('no-rebase', 'ff', 'no-ff')) return undefined
  const setting = async (key: string) => call.override(key) ?? (await readConfig(repo, key))
  const rebase = (await readConfig(repo, `branch.${branch}.rebase`)) ?? (await setting('pull.rebase'))
  if (rebase && !/^(false|no|off|0)$/i.test(rebase))
    return `This repository is set to rebase when it pulls. ${NO_REBASE}`
  if ((await setting('pull.ff')) !== 'only') return undefined
  return 'This repository is set to pull only by fast-forward. To merge, run git pull --ff.'
}

/** A fork is often set up to pull from one place and push to another. */
async function remoteToPush(
  repo: Repository,
  written: string | undefined,
  branch: string,
): Promise<NamedRemote> {
  const name =
    written ??
    (await readConfig(repo, `branch.${branch}.pushRemote`)) ??
    (await readConfig(repo, 'remote.pushDefault'))
  const remote = await chooseRemote(repo, name)
  return { ...remote, url: (await readConfig(repo, `remote.${remote.name}.pushurl`)) ?? remote.url }
}

/** What a refspec such as `main`, `refs/tags/v1` or `HEAD:other` pushes, and under which name. */
async function readRefspec(repo: Repository, refspec: string) {
  const [source = '', destination] = refspec.split(':')
  const split = (ref: string) => /^(?:(refs\/(?:heads|tags))\/)?(.*)$/s.exec(ref)!.slice(1)
  const [given, written] = split(source)
  const local = source === 'HEAD' ? (await readHead(repo)).branch : written
  if (!local) throw new Error('You are not currently on a branch. Make one with git switch -c NAME.')
  const folder = given ?? ((await readRef(repo, `refs/heads/${local}`)) ? 'refs/heads' : 'refs/tags')
  const id = await readRef(repo, `${folder}/${local}`)
  if (!id) throw new Error(`src refspec ${local} does not match any`)
  // Under its own name, never its upstream's: a branch made from origin/main must not land on main.
  const [remoteFolder = folder, name = ''] = split(destination ?? local)
  if (remoteFolder !== folder || name.startsWith('refs/'))
    throw new Error(
      `Latch pushes a branch to a branch and a tag to a tag, so not ${source} to ${destination}.`,
    )
  checkRefName(name, 'branch')
  return { folder, local, id, name }
}

export const push: NetworkCommand = async (session, call) => {
  const [written, refspec = 'HEAD', another] = call.operands
  if (call.has('force') || /^[+:]/.test(refspec)) {
    throw new Error(
      'Latch never forces a push or deletes from a remote. Pull and merge, or push to a new branch.',
    )
  }
  if (another) throw new Error('git push takes one branch or tag at a time here')
  session.checkWritable()
  const copy = await session.look()
  const { folder, local, id, name } = await readRefspec(copy, refspec)
  const isTag = folder === 'refs/tags'
  const remote = await remoteToPush(copy, written, local)

  const pushed = await (
    await connect(remote, session)
  ).push(copy, { ref: `${folder}/${local}`, id, remoteRef: `${folder}/${name}` })
  const stdout = await session.change(async (repo) => {
    await keep(repo, copy)
    if (isTag) return ''
    await writeRef(repo, `refs/remotes/${remote.name}/${name}`, pushed.id)
    if (pushed.id !== id && (await readRef(repo, `refs/heads/${local}`)) === id) {
      const isCurrent = (await readHead(repo)).branch === local
      await (isCurrent
        ? advanceHead(repo, pushed.id, 'push: as stored by the remote')
        : writeRef(repo, `refs/heads/${local}`, pushed.id))
    }
    const tracks = call.has('set-upstream') || !(await upstreamOf(repo, local))
    return tracks ? setUpstream(repo, local, { remote: remote.name, branch: name }) : ''
  })

  const isDefault = (await readGitFile(copy, `refs/remotes/${remote.name}/HEAD`))
    ?.trim()
    .endsWith(`/${remote.name}/${name}`)
  const pullRequest = isTag || isDefault ? undefined : pullRequestPage(remote.url, pushed.isGitHub, name)
  if (pushed.old === pushed.id) return { stdout, stderr: 'Everything up-to-date\n', pullRequest }
  const what = pushed.old
    ? `  ${shortId(pushed.old)}..${shortId(pushed.id)}`
    : `* [new ${isTag ? 'tag' : 'branch'}]`
  const messages =
    pullRequest && !pushed.messages[0] ? [`Create a pull request: ${pullRequest}`] : pushed.messages
  const stderr = asLines([
    ...messages.map((line) => `remote: ${line}`),
    `To ${remote.url}`,
    ` ${what.padEnd(19)} ${local} -> ${name}`,
  ])
  return { stdout, stderr, pullRequest }
}
