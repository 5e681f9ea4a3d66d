import * as z from 'zod'
import { plural } from '../../fs/text'
import type { AuditService, ScanHit } from '../../protocol/audit'
import { listing } from '../code/listing'
import { existing, followLinks } from '../files/locate'
import { defineTool } from '../tool'

export const scanCode = defineTool({
  name: 'scan_code',
  description:
    'Scan files for leaked credentials, and JavaScript, TypeScript and Python for unsafe patterns (eval, HTML, shell and SQL injection, weak TLS and hashes). A pattern is a lead: read the code before you report it. Never quote a secret.',
  input: z.object({ path: z.string().optional() }),
  needs: 'report',
  service: 'audit',
  parallel: true,
  async run(args, context) {
    const tree = await context.tree()
    const path = await followLinks(tree, args.path ?? '', context)
    existing(tree, path)
    const { secrets, patterns, scanned, tooLarge } = await context
      .service<AuditService>('audit')
      .scan(path, context.signal)
    const summary = `${plural(secrets.length, 'secret')}, ${plural(patterns.length, 'unsafe pattern')}`
    const lines = [
      `${summary} in ${plural(scanned, 'file')}. Ignored files and hidden secret files are not scanned.`,
      listing(secrets.map(lineOf), ''),
      listing(patterns.map(lineOf), ''),
      listing(
        tooLarge.map((large) => `${large}: too large to scan`),
        '',
      ),
    ]
    return { text: lines.filter(Boolean).join('\n'), summary }
  },
})

const lineOf = ({ path, line, message }: ScanHit): string => `${path}:${line}: ${message}`
