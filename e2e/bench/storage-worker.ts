// Runs in a worker in Chromium: what storage.bench.ts asks of Latch, done with isomorphic-git on lightning-fs.
import LightningFS from '@isomorphic-git/lightning-fs'
import { Buffer } from 'buffer'
import { unzipSync } from 'fflate'
import git from 'isomorphic-git'
import { median, timed } from './report'

Object.assign(globalThis, { Buffer })

const author = { name: 'Bench', email: 'bench@example.com' }

async function inBatches(items, job) {
  for (let done = 0; done < items.length; done += 256)
    await Promise.all(items.slice(done, done + 256).map(job))
}

async function measure(edited) {
  const zip = await (await fetch('corpus.zip')).blob()
  const fs = new LightningFS('bench')
  const repo = { fs, dir: '/', cache: {} }
  let paths
  const written = await timed(async () => {
    const files = unzipSync(new Uint8Array(await zip.arrayBuffer()))
    paths = Object.keys(files)
    const folders = paths.flatMap((path) =>
      [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)),
    )
    for (const folder of new Set(folders)) await fs.promises.mkdir(`/${folder}`)
    await inBatches(paths, (path) => fs.promises.writeFile(`/${path}`, files[path]))
    await fs.promises.flush()
  })
  const committed = await timed(async () => {
    await git.init(repo)
    await git.add({ ...repo, filepath: paths })
    await git.commit({ ...repo, author, message: 'Initial commit' })
    await fs.promises.flush()
  })

  const checkpoints = []
  for (let round = 0; round < 3; round++) {
    const checkpoint = async () => {
      await fs.promises.writeFile(`/${edited}`, `edit ${round}`)
      await git.add({ ...repo, filepath: edited })
      await git.commit({ ...repo, author, message: 'Checkpoint' })
      await fs.promises.flush()
    }
    checkpoints.push(await timed(checkpoint))
  }

  // Another name for the same database would wait for this one's lock, so it lets go first.
  await Promise.resolve(fs.promises.init('other'))
  let count = 0
  const reopen = await timed(async () => {
    const { promises } = new LightningFS('bench')
    await inBatches(paths, async (path) => (await promises.readFile(`/${path}`)) && count++)
  })
  return { written, import: written + committed, checkpoint: median(checkpoints), reopen, count }
}

addEventListener('message', ({ data }) =>
  measure(data).then(postMessage, (error) => postMessage({ error: error.stack })),
)
