import 'fake-indexeddb/auto'
import { expect, test } from 'vitest'
import * as z from 'zod/mini'
import { defineSetting } from '../protocol/setting'
import { openDatabase } from '../storage/database'
import { deleteProject } from '../storage/projects'
import { openSettings } from './settings-store'

const history = defineSetting({
  name: 'history',
  scope: 'project',
  secret: true,
  schema: z.optional(z.string()),
})

test("a project's secret setting is its own, and goes when the project does", async () => {
  const db = await openDatabase(crypto.randomUUID())
  const settingsOf = async (project) => (await openSettings(db, false)).withProject(project)
  await (await settingsOf('a')).set(history, 'of a')
  await (await settingsOf('b')).set(history, 'of b')
  expect((await settingsOf('a')).get(history)).toBe('of a')

  await deleteProject(db, 'a')
  expect((await settingsOf('a')).get(history)).toBeUndefined()
  expect((await settingsOf('b')).get(history)).toBe('of b')
})

test('changes made in one tick build on each other, and a watcher hears of each real one', async () => {
  const settings = await (await openSettings(await openDatabase(crypto.randomUUID()), false)).withProject('a')
  const hosts = defineSetting({
    name: 'hosts',
    scope: 'project',
    schema: z._default(z.array(z.string()), []),
  })
  const heard = []
  settings.watch(hosts, () => heard.push(settings.get(hosts).join()))
  const add = (...more) => settings.set(hosts, [...settings.get(hosts), ...more])
  await Promise.all([add('a'), add(), add('b')])
  expect(heard).toEqual(['a', 'a,b'])
})
