import type { MarkedToken, Token, Tokens } from 'marked'
import { dynamic, type JSX } from '@solidjs/web'
import { createMemo, Errored, For, Match, Switch, untrack } from 'solid-js'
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
      <Errored fallback={<p class={styles.literal}>{props.text}</p>}>
        <Blocks {...props} />
      </Errored>
    </div>
  )
}

function Blocks(props: MarkdownProps) {
  const lex = createBlockLexer()
  const blocks = createMemo(() => lex(props.text))
  return (
    <For each={blocks()} keyed={false}>
      {(block, index) => (
        <Block
          token={block()}
          isGrowing={props.isGrowing && index === blocks().length - 1}
          suggests={props.suggests}
        />
      )}
    </For>
  )
}

/** While a reply streams, only the part of a block that has changed is built again. */
function Block(props: { token: Token; isGrowing?: boolean; suggests?: boolean }) {
  const token = createMemo(() => props.token, SAME_SOURCE)
  const scope = (): Scope => ({ suggests: props.suggests })
  return (
    <Switch fallback={<>{rebuilt(token(), scope())}</>}>
      <Match when={token().type === 'code' && (token() as Tokens.Code)}>
        {(code) => (
          <CodeBlock
            code={code().text}
            fence={fenceOf(code())}
            isGrowing={props.isGrowing}
            suggests={props.suggests}
          />
        )}
      </Match>
      <Match when={token().type === 'list' && (token() as Tokens.List)}>
        {(list) => <List list={list()} scope={scope()} />}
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
    <For each={props.tokens} keyed={false}>
      {(latest) => {
        const token = createMemo(latest, SAME_SOURCE)
        return <>{rebuilt(token(), props.scope)}</>
      }}
    </For>
  )
}

function List(props: { list: Tokens.List; scope: Scope }) {
  const Tag = dynamic(() => (props.list.ordered ? 'ol' : 'ul'))
  return (
    <Tag start={props.list.ordered ? props.list.start : undefined}>
      <Kept tokens={props.list.items} scope={props.scope} />
    </Tag>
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
      return token.depth < 3 ? <h3>{all(token.tokens)}</h3> : <h4>{all(token.tokens)}</h4>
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
      return <strong>{all(token.tokens)}</strong>
    case 'em':
      return <em>{all(token.tokens)}</em>
    case 'del':
      return <del>{all(token.tokens)}</del>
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

function Cells(props: { tag: 'th' | 'td'; row: Tokens.TableCell[] }) {
  const Cell = dynamic(() => props.tag, { static: true })
  return (
    <For each={props.row} keyed={false}>
      {(cell) => (
        <Cell style={{ 'text-align': cell().align ?? undefined }}>
          <Kept tokens={cell().tokens} scope={{}} />
        </Cell>
      )}
    </For>
  )
}

function Table(props: { table: Tokens.Table }) {
  return (
    <div class={styles.table} tabindex={0}>
      <table>
        <thead>
          <tr>
            <Cells tag="th" row={props.table.header} />
          </tr>
        </thead>
        <tbody>
          <For each={props.table.rows} keyed={false}>
            {(row) => (
              <tr>
                <Cells tag="td" row={row()} />
              </tr>
            )}
          </For>
        </tbody>
      </table>
    </div>
  )
}

/** The parser sees one entity at a time, and so never a tag. */
const decodeEntities = (text: string): string =>
  text.replace(/&#?\w+;/g, (entity) => new DOMParser().parseFromString(entity, 'text/html').body.textContent)
