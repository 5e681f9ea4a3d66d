import { bytesToHex } from '@noble/hashes/utils.js'
import type { Sbom } from '../../protocol/audit'
import type { Inventory, Package } from './inventory'

/** A CycloneDX 1.6 document. It holds no download address, since those can carry credentials. */
export function sbomOf({ root, packages }: Inventory): Sbom {
  const all = [root, ...packages]
  const refs = new Map(all.map((it, index) => [it, it.fromRegistry ? purlOf(it) : `${it.name}#${index}`]))
  const describe = (it: Package) => ({ 'bom-ref': refs.get(it), ...componentOf(it) })
  const document = {
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    serialNumber: `urn:uuid:${crypto.randomUUID()}`,
    version: 1,
    metadata: {
      timestamp: new Date().toISOString(),
      lifecycles: [{ phase: 'pre-build' }],
      tools: { components: [{ type: 'application', name: 'Latch' }] },
      component: { ...describe(root), type: 'application' },
    },
    components: packages.map(describe),
    dependencies: all.map((it) => ({
      ref: refs.get(it),
      dependsOn: [...it.needs].map((to) => refs.get(to)),
    })),
  }

  const licences = new Map<string, number>()
  for (const { licence = 'not stated' } of packages) licences.set(licence, (licences.get(licence) ?? 0) + 1)
  return {
    document: JSON.stringify(document, null, 2),
    components: packages.length,
    licences: [...licences].sort(([, a], [, b]) => b - a),
  }
}

function componentOf(it: Package): object {
  const [, group, name = it.name] = /^(@[^/]+)\/(.+)/.exec(it.name) ?? []
  return {
    type: 'library',
    group,
    name,
    version: it.version,
    scope: it.dev ? 'excluded' : 'required',
    purl: it.fromRegistry ? purlOf(it) : undefined,
    // As `id` or `expression` it would have to be valid SPDX, which npm does not enforce.
    licenses: it.licence ? [{ license: { name: it.licence, acknowledgement: 'declared' } }] : undefined,
    hashes: it.integrity ? hashesIn(it.integrity) : undefined,
  }
}

const purlOf = ({ name, version }: Package): string =>
  `pkg:npm/${name.split('/').map(encodeURIComponent).join('/')}@${encodeURIComponent(version!)}`

const DIGEST =
  /\bsha(?:1-[A-Za-z\d+/]{27}=|256-[A-Za-z\d+/]{43}=|384-[A-Za-z\d+/]{64}|512-[A-Za-z\d+/]{86}==)(?!\S)/g

function hashesIn(integrity: string): { alg: string; content: string }[] {
  return (integrity.match(DIGEST) ?? []).map((digest) => {
    const [bits, base64] = digest.slice('sha'.length).split('-')
    const bytes = Uint8Array.from(atob(base64!), (character) => character.charCodeAt(0))
    return { alg: `SHA-${bits}`, content: bytesToHex(bytes) }
  })
}
