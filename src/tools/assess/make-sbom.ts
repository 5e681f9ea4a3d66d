import { plural } from '../../fs/text'
import type { AuditService } from '../../protocol/audit'
import { defineTool } from '../tool'
import { lockfileFolder, lockfileInput } from './lockfile-folder'

export const makeSbom = defineTool({
  name: 'make_sbom',
  description:
    "Give the user a CycloneDX bill of materials to download, made from npm's lockfile. Returns the count of packages under each licence.",
  input: lockfileInput,
  needs: 'report',
  service: 'audit',
  parallel: true,
  async run({ path }, context) {
    const { document, components, licences } = await context
      .service<AuditService>('audit')
      .sbom(await lockfileFolder(path, context), context.signal)
    const summary = plural(components, 'package')
    const counts = licences.map(([licence, count]) => `${licence}: ${count}`)
    return {
      text: [`The user can now download the SBOM, of ${summary}.`, ...counts].join('\n'),
      summary,
      card: {
        kind: 'download',
        name: 'sbom.cdx.json',
        mediaType: 'application/vnd.cyclonedx+json',
        content: document,
      },
    }
  },
})
