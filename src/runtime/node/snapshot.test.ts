import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { FOLDER } from '../../fs/entry'
import { joinPath } from '../../fs/path'
import { encodeText } from '../../fs/text'
import { Tree } from '../../fs/tree'
import { Snapshots } from './snapshot'
import { bucketOf } from './snapshot-format'

/** A file's hash is its text. */
const treeOf = (files) =>
  Tree.empty.apply(
    Object.entries(files).map(([path, text]) => ({
      path,
      after: text === null ? FOLDER : { mode: 'file', hash: text, size: text.length },
    })),
  )

const grantOn = (files, asked = []) => ({
  sync: async () => ({ version: '', listing: treeOf(files).toListing() }),
  blobs: async (hashes) => (asked.push(...hashes), hashes.map(encodeText)),
})

async function contentOf(snapshot, folder = '') {
  const { blob, listingBytes } = snapshot.get(bucketOf(folder)) ?? { blob: new Blob(['[]']) }
  const found = {}
  for (const [name, mode, offset, size] of new Map(JSON.parse(await blob.slice(0, listingBytes).text())).get(
    folder,
  ) ?? []) {
    const start = listingBytes + offset
    found[name] =
      mode === 'folder'
        ? await contentOf(snapshot, joinPath(folder, name))
        : await blob.slice(start, start + size).text()
  }
  return found
}

const folders = fc.array(fc.constantFrom('a', 'b', 'node_modules'), { maxLength: 3 })
const entry = fc.tuple(
  folders,
  fc.constantFrom(['x.js', 'one'], ['x.js', 'two'], ['y.js', 'three'], ['empty', null]),
)
const project = fc
  .array(entry, { maxLength: 6 })
  .map((all) => Object.fromEntries(all.map(([above, [name, text]]) => [[...above, name].join('/'), text])))

test('a snapshot holds the same whichever snapshots came before it', () =>
  fc.assert(
    fc.property(fc.array(project, { minLength: 2, maxLength: 4 }), async (history) => {
      const snapshots = new Snapshots()
      for (const files of history) {
        const [reused, fresh] = [
          await snapshots.take(grantOn(files)),
          await new Snapshots().take(grantOn(files)),
        ]
        expect(await contentOf(reused.snapshot)).toEqual(await contentOf(fresh.snapshot))
      }
    }),
    { seed: 1 },
  ))

test("an edit loads no package again, and a removed file's bytes are gone", async () => {
  const snapshots = new Snapshots()
  await snapshots.take(grantOn({ 'a.js': 'old', '.env': 'secret', 'node_modules/p/i.js': 'package' }))
  const asked = []
  const { snapshot } = await snapshots.take(
    grantOn({ 'a.js': 'new', 'node_modules/p/i.js': 'package' }, asked),
  )
  expect(asked).toEqual(['new'])
  expect(await contentOf(snapshot)).toEqual({ 'a.js': 'new', node_modules: { p: { 'i.js': 'package' } } })
  expect(await new Blob([...snapshot.values()].map(({ blob }) => blob)).text()).not.toContain('secret')
})
