import { createMemo, createSignal, Errored, For, Loading, onSettled, Repeat, Show } from 'solid-js'
import { messageOf, plural } from '../../fs/text'
import { Button } from './Button'
import { createHighlight, Tokens } from './Code'
import { ROWS_A_PAGE, rowsOn, type DiffRow, type PagedDiff } from './diff-rows'
import { diffs } from './diff-thread'
import styles from './DiffView.module.css'
import { inOwnTask } from './slices'

const PAGES = { atFirst: 4, more: 8 }
const LONG_LINE = 2000

/**
 * A read-only unified diff of two texts; pass '' for a side that does not exist. It is as tall as its
 * rows, so the parent decides how it scrolls. A long diff, or a long line, unfolds on request.
 */
export function DiffView(props: { path: string; before: string; after: string }) {
  const diff = createMemo(() => diffs.pagedDiff(props.before, props.after))
  return (
    <Errored fallback={(error, reset) => <DiffFailure error={error()} onRetry={reset} />}>
      <Loading on={[props.before, props.after]} fallback={<p class={styles.footer}>Comparing…</p>}>
        <Show when={diff()} keyed>
          {(ready) => <DiffPages path={props.path} diff={ready} />}
        </Show>
      </Loading>
    </Errored>
  )
}

export function DiffFailure(props: { error: unknown; onRetry(): void }) {
  return (
    <p class={styles.footer}>
      {messageOf(props.error)}{' '}
      <Button size="small" onClick={() => props.onRetry()}>
        Compare again
      </Button>
    </p>
  )
}

/** A diff that has been worked out already. */
export function DiffPages(props: { path: string; diff: PagedDiff }) {
  const [pageCount, setPageCount] = createSignal(PAGES.atFirst)
  const left = () => props.diff.rowCount - pageCount() * ROWS_A_PAGE
  return (
    <div
      class={styles.diff}
      role="group"
      aria-label={`Diff of ${props.path}`}
      style={{ '--gutter': `${props.diff.digits + 1.5}ch` }}
    >
      <Repeat count={Math.min(pageCount(), props.diff.pages.length)}>
        {(page) => <Page path={props.path} page={props.diff.pages[page]!} />}
      </Repeat>
      <Show when={props.diff.rowCount === 0}>
        <p class={styles.footer}>The text is the same.</p>
      </Show>
      <Show when={left() > 0}>
        <p class={styles.footer}>
          <Button size="small" variant="ghost" onClick={() => setPageCount((count) => count + PAGES.more)}>
            Show more ({plural(left(), 'line')} left)
          </Button>
        </p>
      </Show>
    </div>
  )
}

/** It holds its place until its turn comes to be drawn, since many may appear at once. */
function Page(props: { path: string; page: string }) {
  const rows = createMemo(() => rowsOn(props.page))
  const [isDue, setDue] = createSignal(false)
  onSettled(() => inOwnTask(() => setDue(true)))
  return (
    <div class={styles.page} style={{ 'min-height': `${rows().length}lh` }}>
      <Show when={isDue()}>
        <Rows path={props.path} rows={rows()} />
      </Show>
    </div>
  )
}

function Rows(props: { path: string; rows: DiffRow[] }) {
  // Each side is parsed by itself, with one line for each row, so that a row's index finds its tokens.
  const side = (line: 'oldLine' | 'newLine') =>
    createHighlight(
      createMemo(() => props.rows.map((row) => (row[line] ? row.text : '')).join('\n')),
      () => ({ path: props.path }),
    )
  const [before, after] = [side('oldLine'), side('newLine')]
  return (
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
  )
}

function PlainLine(props: { text: string }) {
  const [limit, setLimit] = createSignal(LONG_LINE)
  return (
    <>
      {props.text.slice(0, limit())}
      <Show when={props.text.length > limit()}>
        <Button size="small" variant="ghost" onClick={() => setLimit((shown) => shown * 4)}>
          {plural(props.text.length - limit(), 'more character')}
        </Button>
      </Show>
    </>
  )
}
