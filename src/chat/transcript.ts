// A chat as Markdown, for export.
import { plural } from '../fs/text'
import { MODES } from '../modes/table'
import type { Card, FindingsReport } from './card'
import type { LogEntry } from './entry'
import { planToMarkdown } from './plan'
import {
  describeMarker,
  describeMemoryChange,
  describeOutcome,
  readableArguments,
  receiptPaths,
  rowsOf,
  type Row,
} from './view'

export const transcript = (title: string, log: readonly LogEntry[]): string =>
  `${[`# ${title}`, ...rowsOf(log).flatMap(blocksOf)].filter(Boolean).join('\n\n')}\n`

function blocksOf(row: Row): string[] {
  switch (row.kind) {
    case 'message':
      return [`## You, in ${MODES[row.entry.mode].label}`, row.entry.text, '## Latch']
    case 'reply':
      return [row.entry.text]
    case 'call':
      return [
        `**${row.call.name}** (${row.result?.status ?? 'running'})`,
        fenced(readableArguments(row.call)),
        row.result ? (cardToMarkdown(row.result.card) ?? fenced(row.result.text)) : '',
      ]
    case 'end': {
      const paths = receiptPaths(row.entry.receipt)
      const receipt = `_${plural(paths.length, 'file')} changed${row.undone ? ', then undone' : ''}_`
      const items = [...paths.map((path) => `\`${path}\``), ...row.remembered.map(describeMemoryChange)]
      return [describeOutcome(row.entry.outcome), receipt, items.map((item) => `- ${item}`).join('\n')]
    }
    case 'marker':
      return [`_${describeMarker(row.entry)}_`]
  }
}

function cardToMarkdown(card: Card | undefined): string | undefined {
  if (card?.kind === 'plan') return planToMarkdown(card.plan)
  return card?.kind === 'findings' ? findingsToMarkdown(card.report) : undefined
}

export function findingsToMarkdown(report: FindingsReport): string {
  const findings = report.findings.map(({ severity, title, detail, path, line }, index) => {
    const place = path ? ` (\`${path}${line ? `:${line}` : ''}\`)` : ''
    return `${index + 1}. **${title}**, ${severity}${place}\n${detail}`.replaceAll('\n', '\n   ')
  })
  return [`Verdict: ${report.verdict}. ${report.summary}`, ...findings].join('\n\n')
}

/** The fence is longer than any inside the text. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}
