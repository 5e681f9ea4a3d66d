import { createMemo, createSignal, For, Show } from 'solid-js'
import { plural } from '../../fs/text'
import { Button } from './Button'
import { createHighlight, Tokens } from './Code'
import { diffRows, type DiffRow } from './diff-rows'
import styles from './DiffView.module.css'

const PAGE = 200
const LONG_LINE = 2000

/**
 * A read-only unified diff of two texts; pass '' for a side that does not exist. It is as tall as its
 * rows, so the parent decides how it scrolls. A long diff, or a long line, unfolds on request.
 */
export function DiffView(props: { path: string; before: string; after: string }) {
  const rows = createMemo(() => diffRows(props.before, props.after))
  const [pageCount, setPageCount] = createSignal(1)
  const pages = () => Array.from({ length: pageCount() }, (_, page) => page)
  const left = () => rows().length - pageCount() * PAGE
  const digits = createMemo(
    () => String(rows().reduce((most, row) => Math.max(most, row.oldLine ?? 0, row.newLine ?? 0), 0)).length,
  )
  return (
    <div
      class={styles.diff}
      role="group"
      aria-label={`Diff of ${props.path}`}
      style={{ '--gutter': `${digits() + 1.5}ch` }}
    >
      <For each={pages()}>
        {(page) => <Page path={props.path} rows={rows().slice(page * PAGE, (page + 1) * PAGE)} />}
      </For>
      <Show when={rows().length === 0}>
        <p class={styles.footer}>The text is the same.</p>
      </Show>
      <Show when={left() > 0}>
        <p class={styles.footer}>
          <Button size="small" variant="ghost" onClick={() => setPageCount((count) => count + 2)}>
            Show more ({plural(left(), 'line')} left)
          </Button>
        </p>
      </Show>
    </div>
  )
}

function Page(props: { path: string; rows: DiffRow[] }) {
  // Each side is parsed by itself, with one line for each row, so that a row's index finds its tokens.
  const side = (line: 'oldLine' | 'newLine') =>
    createHighlight(
      createMemo(() => props.rows.map((row) => (row[line] ? row.text : '')).join('\n')),
      () => ({ path: props.path }),
    )
  const [before, after] = [side('oldLine'), side('newLine')]
  return (
    <div class={styles.page} style={{ 'contain-intrinsic-height': `auto ${props.rows.length}lh` }}>
      <For each={props.rows}>
        {(row, index) => (
          <div class={styles.row} data-sign={row.sign}>
            <span>{row.oldLine}</span>
            <span>{row.newLine}</span>
            <span>{row.sign === '\\' ? '' : row.sign}</span>
            <span>
              <Show
                when={row.sign !== '\\' && (row.newLine ? after() : before())?.[index()]}
                fallback={<PlainLine text={row.text} />}
              >
                {(tokens) => <Tokens tokens={tokens()} />}
              </Show>
            </span>
          </div>
        )}
      </For>
    </div>
  )
}

function PlainLine(props: { text: string }) {
  const [limit, setLimit] = createSignal(LONG_LINE)
  return (
    <>
      {props.text.slice(0, limit())}
      <Show when={props.text.length > limit()}>
        <Button size="small" variant="ghost" onClick={() => setLimit(limit() * 4)}>
          {plural(props.text.length - limit(), 'more character')}
        </Button>
      </Show>
    </>
  )
}
