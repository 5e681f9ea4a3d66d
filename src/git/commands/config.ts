import { addRemote, deleteRemote } from 'isomorphic-git'
import { remoteUrl } from '../../protocol/git-url'
import { asLines } from '../format/paths'
import { upstreamOf } from '../history'
import { signature } from '../objects'
import { checkRefName, refsIn, writeRef } from '../refs'
import { listRemotes, setUpstream } from '../remote/remotes'
import { readConfig, writeConfig } from '../repository'
import type { LocalCommand } from './invocation'

/** An allow list: other keys do nothing here, and some, such as aliases, run code in an exported copy. */
const WRITABLE = ['user.name', 'user.email', 'core.autocrlf']

export const config: LocalCommand = async (repo, call) => {
  const [written = '', value] = call.operands
  const key = written.replace(/^[^.]*|[^.]*$/g, (part) => part.toLowerCase())
  if (value !== undefined || call.has('unset')) {
    if (!WRITABLE.includes(key))
      throw new Error(`Only ${WRITABLE.join(', ')} can be set here. For a remote, use git remote.`)
    await writeConfig(repo, key, value)
    return ''
  }
  // Reading is an allow list too, since an imported repository may keep anything in its config.
  const { name, email } = await signature(repo)
  const known = new Map([
    ['user.name', name],
    ['user.email', email],
    ['core.autocrlf', await readConfig(repo, 'core.autocrlf')],
  ])
  for (const each of await listRemotes(repo)) known.set(`remote.${each.name}.url`, each.url)
  for (const branch of await refsIn(repo, 'refs/heads')) {
    for (const field of ['remote', 'merge']) {
      known.set(`branch.${branch.name}.${field}`, await readConfig(repo, `branch.${branch.name}.${field}`))
    }
  }
  if (call.has('list')) return asLines([...known].filter(([, set]) => set).map((pair) => pair.join('=')))
  return known.get(key) ? `${known.get(key)}\n` : { exitCode: 1 }
}

export const remote: LocalCommand = async (repo, call) => {
  const [action, name = '', url = ''] = call.operands
  const remotes = await listRemotes(repo)
  if (action === undefined) {
    const verbose = remotes.flatMap((each) =>
      ['fetch', 'push'].map((use) => `${each.name}\t${each.url} (${use})`),
    )
    return asLines(call.has('verbose') ? verbose : remotes.map((each) => each.name))
  }
  if (!/^(add|get-url|set-url|remove|rm)$/.test(action))
    throw new Error('git remote has add, get-url, set-url and remove here')
  const existing = remotes.find((each) => each.name === name)
  if (action === 'add' ? existing : !existing)
    throw new Error(existing ? `remote ${name} already exists.` : `No such remote '${name}'`)
  if (action === 'get-url') return `${existing!.url}\n`

  if (action === 'add') {
    checkRefName(name, 'remote')
    await addRemote({ ...repo.iso, remote: name, url: remoteUrl(url).href })
  } else if (action === 'set-url') {
    await writeConfig(repo, `remote.${name}.url`, remoteUrl(url).href)
  } else {
    for (const branch of await refsIn(repo, 'refs/heads')) {
      if ((await upstreamOf(repo, branch.name))?.remote === name)
        await setUpstream(repo, branch.name, undefined)
    }
    for (const ref of await refsIn(repo, `refs/remotes/${name}`))
      await writeRef(repo, `refs/remotes/${name}/${ref.name}`, undefined)
    await deleteRemote({ ...repo.iso, remote: name })
  }
  return ''
}
