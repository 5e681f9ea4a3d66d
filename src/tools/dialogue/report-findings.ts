import * as z from 'zod'
import { plural } from '../../fs/text'
import { defineTool } from '../tool'

export const reportFindings = defineTool({
  name: 'report_findings',
  description: 'Show the user your verdict and findings as a card, and end the turn.',
  input: z.object({
    verdict: z.enum(['pass', 'concerns', 'fail']),
    summary: z.string().describe('What you ran and read, and what you could not check'),
    findings: z
      .array(
        z.object({
          severity: z.enum(['high', 'medium', 'low']),
          title: z.string().min(1),
          detail: z.string().default('').describe('The evidence, and the fix'),
          path: z.string().optional(),
          line: z.int().min(1).optional(),
        }),
      )
      .max(200)
      .default([]),
  }),
  needs: 'report',
  run: async (report) => ({
    text: 'The findings are on screen.',
    summary: plural(report.findings.length, 'finding'),
    card: { kind: 'findings', report },
    endsTurn: true,
  }),
})
