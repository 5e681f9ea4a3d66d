// Runs in a worker in Chromium: Latch's workspace, then isomorphic-git on lightning-fs, on the same repository.
import LightningFS from '@isomorphic-git/lightning-fs'
import { Buffer } from 'buffer'
import git from 'isomorphic-git'
import http from 'isomorphic-git/http/web'
import { Mirror } from '../../src/protocol/files'
import { link } from '../../src/protocol/rpc'
import { openDatabase } from '../../src/storage/database'
import { createWorkspace } from '../../src/workspace/workspace'
import { median, timed } from './report'

Object.assign(globalThis, { Buffer })

const EDITED = 'copy0/README.md'
const author = { name: 'Bench', email: 'bench@example.com' }
const never = new AbortController().signal
const encode = (text) => new TextEncoder().encode(text)

async function statusAfterEdits(rounds, write, countChanged) {
  const times = []
  for (let round = 0; round < rounds; round++) {
    await write(encode('edit '.repeat(round + 1)))
    times.push(
      await timed(async () => {
        if ((await countChanged()) !== 1) throw new Error('Status did not find the one edit.')
      }),
    )
  }
  return median(times)
}

const SUBJECTS = {
  async latch(url) {
    const database = openDatabase(crypto.randomUUID())
    const workspace = createWorkspace(database)
    async function open(through, { id }) {
      await through.setWritable(id, true)
      const spec = {
        id: crypto.randomUUID(),
        project: id,
        copy: 'main',
        rights: { access: 'write' },
        seesSecrets: true,
      }
      return link(await through.grant(spec)).api
    }
    let project, tree
    const source = { kind: 'clone', url, access: { route: { via: 'direct' } }, history: 'latest' }
    const clone = await timed(
      async () => ({ project } = await workspace.create('clone', source, () => {}, never)),
    )

    const cloned = await open(workspace, project)
    const entries = (await new Mirror().sync(cloned.files)).files()
    const contents = await cloned.files.blobs(entries.map(([, { hash }]) => hash))
    const write = (content) => cloned.files.apply([{ path: EDITED, content }])
    const status = await statusAfterEdits(9, write, async () => (await cloned.git.status()).unstaged.length)
    await workspace.close(project.id)
    const reopened = await open(createWorkspace(database), project)
    const firstStatus = await timed(() => reopened.git.status())

    const fresh = await open(
      workspace,
      (await workspace.create('new', { kind: 'files', files: [] }, () => {}, never)).project,
    )
    await fresh.files.apply(entries.map(([path], n) => ({ path, content: contents[n].slice() })))
    const run = (...args) => fresh.git.command({ args }, never)
    const commit = await timed(async () => {
      await run('add', '--all')
      await run('commit', '--quiet', '-m', 'All')
      tree = (await run('rev-parse', 'HEAD^{tree}')).stdout.trim()
    })
    return { clone, status, firstStatus, commit, tree }
  },

  async lightning(url) {
    const repo = { fs: new LightningFS(crypto.randomUUID()), dir: '/', cache: {} }
    const clone = await timed(() => git.clone({ ...repo, http, url, depth: 1, singleBranch: true }))

    // The same working files, under a repository that has never seen them.
    const fresh = { ...repo, gitdir: '/.git/fresh', cache: {} }
    const filepath = await git.listFiles(repo)
    await git.init(fresh)
    let id
    const commit = await timed(async () => {
      await git.add({ ...fresh, filepath })
      id = await git.commit({ ...fresh, author, message: 'All' })
    })

    const write = (content) => repo.fs.promises.writeFile(`/${EDITED}`, content)
    const changed = async () =>
      (await git.statusMatrix(repo)).filter(([, head, work]) => head !== work).length
    const status = await statusAfterEdits(3, write, changed)
    return { clone, status, commit, tree: (await git.readCommit({ ...fresh, oid: id })).commit.tree }
  },
}

addEventListener('message', ({ data: { subject, url } }) =>
  SUBJECTS[subject](url).then(postMessage, (error) => postMessage({ error: error.stack })),
)
