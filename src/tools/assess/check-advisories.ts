import { plural } from '../../fs/text'
import { newHost } from '../../protocol/first-use'
import type { Advisory, AdvisoryReport, AdvisoryService } from '../../protocol/audit'
import { listing } from '../code/listing'
import { defineTool, type ToolOutput } from '../tool'
import { lockfileFolder, lockfileInput } from './lockfile-folder'

export const checkAdvisories = defineTool({
  name: 'check_advisories',
  description:
    "Look up known vulnerabilities of the packages in npm's lockfile, in OSV. Use it in place of npm audit.",
  input: lockfileInput,
  needs: 'report',
  service: 'advisories',
  async prepare({ path }, context) {
    const service = context.service<AdvisoryService>('advisories')
    const [folder, server] = await Promise.all([lockfileFolder(path, context), service.server()])
    const { host } = new URL(server)
    const what = `send the names and versions of this project's packages to ${host}`
    return {
      effects: [{ kind: 'web' }, newHost(host, what)],
      run: async () => outputOf(await service.lookUp(folder, server, context.signal)),
    }
  },
})

function outputOf({ advisories, checked, unchecked }: AdvisoryReport): ToolOutput {
  const summary = plural(advisories.length, 'advisory', 'advisories')
  const lines = [
    `${summary} for ${plural(checked, 'package')} checked.`,
    unchecked.length > 0 && `Not from a registry, and so not checked: ${unchecked.join(', ')}.`,
    listing(advisories.map(lineOf), ''),
  ]
  return { text: lines.filter(Boolean).join('\n'), summary }
}

function lineOf({ id, name, version, via, dev, details }: Advisory): string {
  const how = [via.length > 0 ? `via ${via.join(' > ')}` : 'direct', ...(dev ? ['development only'] : [])]
  const head = `${name}@${version} (${how.join(', ')})`
  if (!details) return `${head} ${id}: its details were not fetched.`
  const { severity = 'unrated', aliases, summary, fixedIn } = details
  const fix = fixedIn ? `fixed in ${fixedIn}` : 'no fix listed'
  return `${head} ${[id, ...aliases].join(' ')} [${severity}, ${fix}]: ${summary}`
}
