import type { MarkedToken, Token, Tokens } from 'marked'
import { createMemo, ErrorBoundary, Index, Match, Switch, untrack, type JSX } from 'solid-js'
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
      {(block, index) => (
        <Block
          token={block()}
          isGrowing={props.isGrowing && index === blocks().length - 1}
          suggests={props.suggests}
        />
      )}
    </Index>
  )
}

/** While a reply streams, only the part of a block that has changed is built again. */
function Block(props: { token: Token; isGrowing?: boolean; suggests?: boolean }) {
  const token = createMemo(() => props.token, undefined, SAME_SOURCE)
  const scope = { suggests: props.suggests }
  return (
    <Switch fallback={<>{rebuilt(token(), scope)}</>}>
      <Match when={token().type === 'code' && (token() as Tokens.Code)}>
        {(code) => (
          <CodeBlock code={code().text} fence={fenceOf(code())} isGrowing={props.isGrowing} {...scope} />
        )}
      </Match>
      <Match when={token().type === 'list' && (token() as Tokens.List)}>
        {(list) => <List list={list()} scope={scope} />}
      </Match>
      <Match when={token().type === 'table' && (token() as Tokens.Table)}>
        {(table) => <Table table={table()} />}
      </Match>
    </Switch>
  )
}

const SAME_SOURCE = { equals: (a: Token, b: Token) => a.raw === b.raw && a.type === b.type }

const rebuilt = (token: Token, scope: Scope) => untrack(() => render(token, scope))

/** Tokens that are lexed anew for each frame, of which few differ. */
function Kept(props: { tokens: Token[]; scope: Scope }) {
  return (
    <Index each={props.tokens}>
      {(latest) => {
        const token = createMemo(latest, undefined, SAME_SOURCE)
        return <>{rebuilt(token(), props.scope)}</>
      }}
    </Index>
  )
}

function List(props: { list: Tokens.List; scope: Scope }) {
  return (
    <Dynamic
      component={props.list.ordered ? 'ol' : 'ul'}
      start={props.list.ordered ? props.list.start : undefined}
    >
      <Kept tokens={props.list.items} scope={props.scope} />
    </Dynamic>
  )
}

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
    case 'list':
      return <List list={token} scope={scope} />
    case 'list_item':
      return <li>{all(token.tokens)}</li>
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
  const cells = (tag: 'th' | 'td', row: () => Tokens.TableCell[]) => (
    <Index each={row()}>
      {(cell) => (
        <Dynamic component={tag} style={{ 'text-align': cell().align ?? undefined }}>
          <Kept tokens={cell().tokens} scope={{}} />
        </Dynamic>
      )}
    </Index>
  )
  return (
    <div class={styles.table} tabindex={0}>
      <table>
        <thead>
          <tr>{cells('th', () => props.table.header)}</tr>
        </thead>
        <tbody>
          <Index each={props.table.rows}>{(row) => <tr>{cells('td', row)}</tr>}</Index>
        </tbody>
      </table>
    </div>
  )
}

/** The parser sees one entity at a time, and so never a tag. */
const decodeEntities = (text: string): string =>
  text.replace(/&#?\w+;/g, (entity) => new DOMParser().parseFromString(entity, 'text/html').body.textContent)
