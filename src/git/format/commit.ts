import { plural } from '../../fs/text'
import { formatZone, shortId, subjectOf, type Commit, type Signature } from '../objects'
import { asLines } from './paths'

const DATE_STYLES: Record<string, string> = {
  D: 'rfc',
  i: 'iso',
  I: 'iso-strict',
  r: 'relative',
  s: 'short',
  t: 'unix',
}

const AGES: [unit: string, seconds: number, upTo: number][] = [
  ['second', 1, 90],
  ['minute', 60, 90],
  ['hour', 3600, 36],
  ['day', 86_400, 14],
  ['week', 604_800, 10],
  ['month', 2_592_000, 12],
  ['year', 31_536_000, Infinity],
]

/** In the signer's own time zone. */
export function formatDate({ timestamp, timezoneOffset }: Signature, style = 'default'): string {
  const local = new Date((timestamp - timezoneOffset * 60) * 1000)
  const [weekday, day, month, year, time] = local.toUTCString().replace(',', '').split(' ')
  const [date, zone] = [local.toISOString().slice(0, 10), formatZone(timezoneOffset)]
  const age = Math.max(0, Date.now() / 1000 - timestamp)
  const [unit, seconds] = AGES.find(([, length, upTo]) => Math.round(age / length) < upTo)!
  const styles: Record<string, string> = {
    default: `${weekday} ${month} ${Number(day)} ${time} ${year} ${zone}`,
    rfc: `${weekday}, ${Number(day)} ${month} ${year} ${time} ${zone}`,
    iso: `${date} ${time} ${zone}`,
    'iso-strict': `${date}T${time}${zone.slice(0, 3)}:${zone.slice(3)}`,
    short: date,
    unix: String(timestamp),
    relative: `${plural(Math.round(age / seconds), unit)} ago`,
  }
  if (!Object.hasOwn(styles, style)) throw new Error(`unknown date format ${style}`)
  return styles[style]!
}

export interface CommitStyle {
  /** `medium`, `short`, `full`, `oneline`, or a text with placeholders. */
  format: string
  abbreviates: boolean
  decorates: boolean
  date: string | undefined
}

export function formatCommit(commit: Commit, refs: readonly string[], style: CommitStyle): string {
  const { id, parent, author, committer, message } = commit
  const heading = (style.abbreviates ? shortId(id) : id) + (style.decorates ? parenthesised(refs) : '')
  if (style.format === 'oneline') return `${heading} ${subjectOf(message)}\n`
  if (style.format.includes('%') || /^t?format:/.test(style.format)) {
    const text = expand(style.format.replace(/^t?format:/, ''), commit, refs, style.date)
    return style.format.startsWith('format:') || style.format === 'tformat:' ? text : `${text}\n`
  }
  if (!/^(short|medium|full)$/.test(style.format)) throw new Error(`invalid --pretty format: ${style.format}`)
  const body = style.format === 'short' ? subjectOf(message) : message.trimEnd()
  return asLines([
    `commit ${heading}`,
    ...(parent.length > 1 ? [`Merge: ${parent.map(shortId).join(' ')}`] : []),
    `Author: ${author.name} <${author.email}>`,
    ...(style.format === 'medium' ? [`Date:   ${formatDate(author, style.date)}`] : []),
    ...(style.format === 'full' ? [`Commit: ${committer.name} <${committer.email}>`] : []),
    '',
    ...body.split('\n').map((line) => `    ${line}`),
  ])
}

const parenthesised = (refs: readonly string[]): string => (refs.length > 0 ? ` (${refs.join(', ')})` : '')

function expand(format: string, commit: Commit, refs: readonly string[], date: string | undefined): string {
  const { id, tree, parent, message } = commit
  const values: Record<string, string> = {
    H: id,
    h: shortId(id),
    T: tree,
    t: shortId(tree),
    P: parent.join(' '),
    p: parent.map(shortId).join(' '),
    s: subjectOf(message),
    b: /\n\s*\n(.*)/s.exec(message)?.[1] ?? '',
    B: message,
    d: parenthesised(refs),
    D: refs.join(', '),
    n: '\n',
    '%': '%',
  }
  const placeholders = /%(?:([ac])([nNeEdDiIrst])|x([0-9a-f]{2})|(C(?:\([^)]*\)|red|green|blue|reset))|(.))/g
  return format.replace(
    placeholders,
    (whole, who?: string, field = '', hex?: string, colour?: string, key = '') => {
      if (!who) return colour ? '' : hex ? String.fromCharCode(parseInt(hex, 16)) : (values[key] ?? whole)
      const person = who === 'a' ? commit.author : commit.committer
      if (/[ne]/i.test(field)) return /n/i.test(field) ? person.name : person.email
      return formatDate(person, DATE_STYLES[field] ?? date)
    },
  )
}
