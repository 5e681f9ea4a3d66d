import * as z from 'zod/mini'
import { defineSetting } from './setting'

export const OSV_URL = 'https://api.osv.dev'

/** A mirror or a proxy of OSV's API. Left unset, it is OSV itself. */
export const advisoryServerSetting = defineSetting({
  name: 'advisory-server',
  scope: 'device',
  schema: z.optional(z.url({ protocol: /^https?$/ })),
})

export interface Sbom {
  /** CycloneDX, as JSON. */
  document: string
  components: number
  /** How many components have each licence, the most common first. */
  licences: [licence: string, count: number][]
}

export interface Advisory {
  id: string
  name: string
  version: string
  /** The shortest chain of dependencies that leads to the package, without the package itself. */
  via: string[]
  dev: boolean
  /** Left out if OSV named the advisory but did not describe it. */
  details?: { summary: string; severity?: string; aliases: string[]; fixedIn?: string }
}

export interface AdvisoryReport {
  /** The worst first. */
  advisories: Advisory[]
  checked: number
  /** Packages from git, a URL or a folder, of which OSV knows nothing. */
  unchecked: string[]
}

/** It never holds any of the text that was found. */
export interface ScanHit {
  path: string
  line: number
  message: string
}

export interface ScanReport {
  secrets: ScanHit[]
  patterns: ScanHit[]
  scanned: number
  tooLarge: string[]
}

export interface AuditService {
  sbom(folder: string, signal: AbortSignal): Sbom
  scan(root: string, signal: AbortSignal): ScanReport
}

export interface AdvisoryService {
  server(): string
  /** `server` is the one that the user was asked about. */
  lookUp(folder: string, server: string, signal: AbortSignal): AdvisoryReport
}

/** The audit worker. */
export interface AuditApi {
  sbom(grant: MessagePort, folder: string): Promise<Sbom>
  scan(grant: MessagePort, root: string): Promise<ScanReport>
  advisories(
    grant: MessagePort,
    folder: string,
    server: string,
    onContact: () => void,
  ): Promise<AdvisoryReport>
}
