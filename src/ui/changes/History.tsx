import GitCommit from '@lucide/solid/icons/git-commit-horizontal'
import { createDeferred, createMemo, createSignal, For, Show } from 'solid-js'
import type { Commit, GitStatus } from '../../protocol/git'
import { Button } from '../kit/Button'
import { Empty } from '../kit/Empty'
import { useProject } from '../project-context'
import type { GitActions } from './actions'
import styles from './Changes.module.css'
import { FileDiff } from './FileDiff'
import { FileRow, RowList } from './RowList'
import { Split } from './Split'

const PAGE = 50

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

/** A row is `more`, a commit's id, or `id:path` for a file of the commit that is open. */
export function History(props: { status: GitStatus; actions: GitActions }) {
  const { git } = useProject().access
  const [limit, setLimit] = createSignal(PAGE)
  // Not the whole status, which is new after every keystroke that is saved.
  const position = createMemo(() =>
    JSON.stringify([props.status.head, props.status.branch, props.status.upstream]),
  )
  const log = createDeferred<Map<string, Commit> | undefined>(
    async () => {
      position()
      // A fetch may have brought older commits.
      props.actions.outcome()
      return new Map((await git.log(limit())).map((commit) => [commit.id, commit]))
    },
    { loadingValue: undefined },
  )
  const commits = () => log() ?? new Map<string, Commit>()
  const [chosen, choose] = createSignal<{ id: string; path?: string }>()
  const open = createMemo(() =>
    commits().has(chosen()?.id ?? '') ? chosen()!.id : commits().keys().next().value,
  )
  const changes = createDeferred(
    async () => {
      const id = open()
      return id ? { id, files: await git.changesOf(id) } : undefined
    },
    { loadingValue: undefined },
  )
  const files = createMemo(
    () => new Map(changes()?.id === open() ? changes()?.files.map(({ path, state }) => [path, state]) : []),
  )
  const selected = createMemo(() => {
    const path = files().has(chosen()?.path ?? '') ? chosen()!.path : files().keys().next().value
    return path && `${open()}:${path}`
  })

  const isFull = () => commits().size >= limit()
  const rows = createMemo(() => [
    ...[...commits().keys()].flatMap((id) =>
      id === open() ? [id, ...[...files().keys()].map((path) => `${id}:${path}`)] : id,
    ),
    ...(isFull() || [...commits().values()].some(({ isShallow }) => isShallow) ? ['more'] : []),
  ])

  function more() {
    if (isFull()) setLimit(limit() + PAGE)
    else void props.actions.sync(['fetch', `--deepen=${PAGE}`], () => 'Fetched older commits.')
  }

  function row(key: string) {
    const [id, path] = [key.slice(0, 40), key.slice(41)]
    if (key === 'more') {
      return (
        <div class={styles.row}>
          <Button data-row size="small" variant="ghost" onClick={more}>
            {isFull() ? 'Show older commits' : 'Fetch older commits'}
          </Button>
        </div>
      )
    }
    if (path)
      return (
        <FileRow
          path={path}
          state={files().get(path) ?? 'modified'}
          isSelected={key === selected()}
          onSelect={() => choose({ id, path })}
        />
      )
    return (
      <Show when={commits().get(id)}>
        {(commit) => (
          <div class={styles.row}>
            <button
              type="button"
              data-row
              class={styles.commit}
              aria-expanded={id === open() ? 'true' : 'false'}
              onClick={() => choose({ id })}
            >
              <span class="truncate">
                <For each={commit().refs}>{(name) => <span class={styles.ref}>{name}</span>}</For>
                {commit().message.split('\n')[0]}
              </span>
              <small class="truncate">
                {id.slice(0, 7)} · {commit().author.name} · {when.format(commit().author.at)}
              </small>
            </button>
          </div>
        )}
      </Show>
    )
  }

  return (
    <Split
      isOpen={chosen()?.path !== undefined}
      onBack={() => choose({ id: open()! })}
      list={
        <RowList label="Commits" rows={rows()}>
          {row}
        </RowList>
      }
    >
      <Show
        when={commits()
          .get(open() ?? '')
          ?.message.trim()}
      >
        {(message) => (
          <p class={styles.message} tabindex={0}>
            {message()}
          </p>
        )}
      </Show>
      <Show when={selected()} keyed>
        {(key) => (
          <FileDiff path={key.slice(41)} comparison={{ commit: key.slice(0, 40) }} actions={props.actions} />
        )}
      </Show>
      <Show when={log()?.size === 0}>
        <Empty icon={GitCommit} title="No commits yet">
          Make the first one under Uncommitted.
        </Empty>
      </Show>
    </Split>
  )
}
