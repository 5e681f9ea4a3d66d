// A backup is a zip: `latch-backup.json`, and for each project a folder with its records, chats and packs.
import * as z from 'zod/mini'

export const MANIFEST = 'latch-backup.json'

export const backupPaths = (project: number) => ({
  records: `projects/${project}/records.json`,
  chat: (chat: number) => `projects/${project}/chats/${chat}.json`,
  pack: (pack: number) => `projects/${project}/packs/${pack}`,
})

const count = z.int().check(z.nonnegative())
const settings = z.array(z.object({ name: z.string(), value: z.optional(z.unknown()) }))
const path = z.string().check(z.refine((it) => it.split('/').every((name) => !/^\.{0,2}$/.test(name))))
const entry = z.object({
  mode: z.enum(['file', 'executable', 'symlink', 'folder']),
  hash: z.string(),
  size: count,
})

// JSON leaves out what is undefined.
const change = z.pipe(
  z.object({ path, before: z.optional(entry), after: z.optional(entry) }),
  z.transform((it) => ({ path: it.path, before: it.before, after: it.after })),
)
const changesByVolume = z.record(z.string(), z.array(change))

export const versionSchema = z.object({ version: count })

export const manifestSchema = z.object({ createdAt: z.number(), projects: z.array(z.string()), settings })

export const recordsSchema = z.object({
  project: z.object({ name: z.string(), createdAt: z.number(), updatedAt: z.number(), head: count }),
  snapshot: z.object({
    number: count,
    volumes: z.record(z.string(), z.array(z.tuple([path, entry]))),
    copies: changesByVolume,
  }),
  changeSets: z.array(
    z.object({
      number: count,
      turn: z.optional(z.string()),
      volumes: changesByVolume,
      copies: z.optional(z.record(z.string(), z.nullable(z.string()))),
      packs: z.object({ added: z.array(z.string()), dropped: z.array(z.string()) }),
    }),
  ),
  packIndexes: z.array(z.object({ pack: z.string(), hashes: z.array(z.string()), sizes: z.array(count) })),
  chats: z.array(
    z.object({
      copy: z.string(),
      thread: z.enum(['code', 'automations']),
      title: z.string(),
      updatedAt: z.number(),
    }),
  ),
  settings,
})

export const logSchema = z.array(
  z.looseObject({ version: z.literal(1), id: z.string(), at: z.number(), type: z.string() }),
)
