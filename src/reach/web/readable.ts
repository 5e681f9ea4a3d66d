import { compile, type FormatCallback } from 'html-to-text'
import { Parser } from 'htmlparser2'
import { withLineFeeds } from '../../fs/text'

const NOT_CONTENT = [
  'script',
  'style',
  'noscript',
  'template',
  'svg',
  'iframe',
  'nav',
  'footer',
  'img',
  '[hidden]',
]

const ONE_LINE = { leadingLineBreaks: 1, trailingLineBreaks: 1 }

/** Deeper nesting would overflow the stack. */
const MAX_DEPTH = 400

const SLICE = 4096

/** In slices times levels past `MAX_DEPTH`. The parser takes a fraction of a second over this much. */
const MAX_EXCESS = 100_000

/** Each tag costs the parser a pass over the open ones, so a page that never closes them would take minutes. */
function affordableLength(html: string): number {
  let [depth, excess, length] = [0, 0, 0]
  const parser = new Parser({ onopentagname: () => depth++, onclosetag: () => depth-- })
  while (length < html.length && excess < MAX_EXCESS) {
    parser.write(html.slice(length, length + SLICE))
    length += SLICE
    excess += Math.max(0, depth - MAX_DEPTH)
  }
  return length
}

const marked =
  (open: string, close = ''): FormatCallback =>
  (element, walk, builder) => {
    builder.openBlock({ leadingLineBreaks: 2, isPre: element.name === 'pre' })
    builder.addInline(open)
    walk(element.children, builder)
    builder.addInline(close)
    builder.closeBlock({ trailingLineBreaks: 2 })
  }

const cell: FormatCallback = (element, walk, builder) => {
  walk(element.children, builder)
  builder.addInline(' | ')
}

/** HTML as text, with headings, lists, code and absolute links. The parser has no DOM: it loads and runs nothing. */
export function readableText(html: string, url: string): string {
  const levels = [1, 2, 3, 4, 5, 6]
  const convert = compile({
    wordwrap: false,
    limits: { maxDepth: MAX_DEPTH },
    baseElements: { selectors: ['main'], returnDomByDefault: true },
    formatters: {
      ...Object.fromEntries(levels.map((level) => [`h${level}`, marked(`${'#'.repeat(level)} `)])),
      fenced: marked('```\n', '\n```'),
      cell,
    },
    selectors: [
      ...NOT_CONTENT.map((selector) => ({ selector, format: 'skip' })),
      ...levels.map((level) => ({ selector: `h${level}`, format: `h${level}` })),
      { selector: 'title', format: 'block' },
      { selector: 'pre', format: 'fenced' },
      ...['tr', 'dt', 'dd'].map((selector) => ({ selector, format: 'block', options: ONE_LINE })),
      ...['td', 'th'].map((selector) => ({ selector, format: 'cell' })),
      { selector: 'a[href^="#"]', format: 'inline' },
      {
        selector: 'a',
        options: {
          hideLinkHrefIfSameAsText: true,
          pathRewrite: (href: string) => URL.parse(href, url)?.href ?? '',
        },
      },
    ],
  })
  const length = affordableLength(html)
  const text = convert(withLineFeeds(html.slice(0, length))).trim()
  return length < html.length ? `${text}\n\n[The rest of the page is nested too deeply to read.]` : text
}
