import { overPorts, type GrantFiles } from '../src/code/grant-files'
import type { AuditApi } from '../src/protocol/audit'
import { serveThread } from '../src/protocol/thread'
import { readInventory } from '../src/runtime/audit/inventory'
import { lookUpAdvisories } from '../src/runtime/audit/osv'
import { sbomOf } from '../src/runtime/audit/sbom'

serveThread(
  overPorts({
    sbom: async (files: GrantFiles, folder: string) => sbomOf(await readInventory(files, folder)),
    advisories: async (files: GrantFiles, folder: string, server: string, onContact: () => void) =>
      lookUpAdvisories(await readInventory(files, folder), server, onContact),
    scan: async (files: GrantFiles, root: string) =>
      (await import('../src/code/audit/scan')).scan(files, root),
  }) satisfies AuditApi,
)
