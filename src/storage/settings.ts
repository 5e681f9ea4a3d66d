import { keysOf, saved, type Database } from './database'

export const DEVICE_SCOPE = 'device'

/** Every secret setting is here, out of a backup's reach. One that belongs to a project has its prefix. */
export const SECRETS_SCOPE = 'secrets'

export const secretPrefix = (project: string): string => `${project}/`

export const secretsOf = (project: string): IDBKeyRange =>
  IDBKeyRange.bound([SECRETS_SCOPE, secretPrefix(project)], [SECRETS_SCOPE, `${secretPrefix(project)}\uffff`])

export async function loadSettings(db: Database, scope: string): Promise<Map<string, unknown>> {
  const records = await db.getAll('settings', keysOf(scope))
  return new Map(records.map(({ name, value }) => [name, value]))
}

export async function saveSetting(db: Database, scope: string, name: string, value: unknown): Promise<void> {
  await saved(db.put('settings', { name, value }, [scope, name]))
}

export async function clearSettings(db: Database, scope: string): Promise<void> {
  await saved(db.delete('settings', keysOf(scope)))
}
