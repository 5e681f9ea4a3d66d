import type { MarkedToken, Token, Tokens } from 'marked'
import { createMemo, ErrorBoundary, For, Index, Show, untrack, type JSX } from 'solid-js'
import { Dynamic } from 'solid-js/web'
import { createBlockLexer } from './blocks'
import { CodeBlock } from './CodeBlock'
import { FileLink } from './FileLink'
import { parsePlace, safeUrl, splitAtPlaces } from './links'
import styles from './Markdown.module.css'

interface MarkdownProps {
  text: string
  /** More text is on its way. */
  isGrowing?: boolean
  /** Its diffs can be applied. */
  suggests?: boolean
}

/** Builds nodes from tokens and never parses HTML, so nothing that a model writes can run or load. */
export function Markdown(props: MarkdownProps) {
  return (
    <div class={styles.markdown}>
      {/* The lexer recurses, so thousands of nested quotes overflow the stack. */}
      <ErrorBoundary fallback={<p class={styles.literal}>{props.text}</p>}>
        <Blocks {...props} />
      </ErrorBoundary>
    </div>
  )
}

function Blocks(props: MarkdownProps) {
  const lex = createBlockLexer()
  const blocks = createMemo(() => lex(props.text))
  return (
    <Index each={blocks()}>
      {(latest, index) => {
        const block = createMemo(latest, undefined, {
          equals: (a, b) => a.raw === b.raw && a.type === b.type,
        })
        const code = () => (block().type === 'code' ? (block() as Tokens.Code) : undefined)
        return (
          <Show when={code()} fallback={<>{rebuilt(block(), props.suggests)}</>}>
            {(token) => (
              <CodeBlock
                code={token().text}
                fence={fenceOf(token())}
                isGrowing={props.isGrowing && index === blocks().length - 1}
                suggests={props.suggests}
              />
            )}
          </Show>
        )
      }}
    </Index>
  )
}

const rebuilt = (block: Token, suggests: boolean | undefined) => untrack(() => render(block, { suggests }))

const fenceOf = (token: Tokens.Code): string => token.lang?.split(/[\s:]/)[0] ?? ''

interface Scope {
  suggests?: boolean
  isInLink?: boolean
}

function render(anyToken: Token, scope: Scope): JSX.Element {
  const token = anyToken as MarkedToken
  const all = (tokens: Token[], inner = scope) => tokens.map((child) => render(child, inner))
  switch (token.type) {
    case 'space':
    case 'def':
      return undefined
    case 'paragraph':
      return <p>{all(token.tokens)}</p>
    case 'heading':
      return <Dynamic component={token.depth < 3 ? 'h3' : 'h4'}>{all(token.tokens)}</Dynamic>
    case 'blockquote':
      return <blockquote>{all(token.tokens)}</blockquote>
    case 'list': {
      const items = token.items.map((item) => <li>{all(item.tokens)}</li>)
      return token.ordered ? <ol start={token.start}>{items}</ol> : <ul>{items}</ul>
    }
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ '
    case 'table':
      return <Table table={token} />
    case 'code':
      return <CodeBlock code={token.text} fence={fenceOf(token)} suggests={scope.suggests} />
    case 'hr':
      return <hr />
    case 'br':
      return <br />
    case 'strong':
    case 'em':
    case 'del':
      return <Dynamic component={token.type}>{all(token.tokens)}</Dynamic>
    case 'codespan':
      return linked(token.text, <code>{token.text}</code>, scope)
    case 'link':
      return link(token.href, all(token.tokens, { isInLink: true }))
    case 'image':
      return scope.isInLink ? token.text : link(token.href, `[image: ${token.text || token.href}]`)
    case 'escape':
      return token.text
    case 'text':
      if (token.tokens) return all(token.tokens)
      return splitAtPlaces(decodeEntities(token.text)).map((piece, index) =>
        index % 2 === 1 ? linked(piece, piece, scope) : piece,
      )
    default:
      return <span class={styles.literal}>{token.raw}</span>
  }
}

const linked = (place: string, shown: JSX.Element, scope: Scope): JSX.Element =>
  scope.isInLink ? shown : <FileLink {...parsePlace(place)}>{shown}</FileLink>

function link(href: string, shown: JSX.Element): JSX.Element {
  const url = safeUrl(decodeEntities(href))
  if (!url) return linked(href.replaceAll('%20', ' '), shown, {})
  return (
    <a href={url} title={url} target="_blank" rel="noopener noreferrer">
      {shown}
    </a>
  )
}

function Table(props: { table: Tokens.Table }) {
  const cells = (tag: 'th' | 'td', row: Tokens.TableCell[]) => (
    <For each={row}>
      {(cell) => (
        <Dynamic component={tag} style={{ 'text-align': cell.align ?? undefined }}>
          <For each={cell.tokens}>{(token) => render(token, {})}</For>
        </Dynamic>
      )}
    </For>
  )
  return (
    <div class={styles.table} tabindex={0}>
      <table>
        <thead>
          <tr>{cells('th', props.table.header)}</tr>
        </thead>
        <tbody>
          <For each={props.table.rows}>{(row) => <tr>{cells('td', row)}</tr>}</For>
        </tbody>
      </table>
    </div>
  )
}

/** The parser sees one entity at a time, and so never a tag. */
const decodeEntities = (text: string): string =>
  text.replace(/&#?\w+;/g, (entity) => new DOMParser().parseFromString(entity, 'text/html').body.textContent)
