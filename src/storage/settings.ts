import { keysOf, saved, type Database } from './database'

export const DEVICE_SCOPE = 'device'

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
