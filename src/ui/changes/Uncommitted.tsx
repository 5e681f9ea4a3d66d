import Check from '@lucide/solid/icons/check'
import Minus from '@lucide/solid/icons/minus'
import Plus from '@lucide/solid/icons/plus'
import Undo from '@lucide/solid/icons/undo-2'
import { createMemo, createSignal, Match, Show, Switch } from 'solid-js'
import { plural } from '../../fs/text'
import type { ChangedFile, GitStatus } from '../../protocol/git'
import { IconButton } from '../kit/Button'
import { confirm } from '../kit/confirm'
import { Empty } from '../kit/Empty'
import { useProject } from '../project-context'
import type { GitActions } from './actions'
import styles from './Changes.module.css'
import { CommitBox } from './CommitBox'
import { ConflictView } from './ConflictView'
import type { Complete } from './draft-message'
import { FileDiff } from './FileDiff'
import { FileRow, RowList } from './RowList'
import { Split } from './Split'

const TITLES = { conflicted: 'Conflicts', staged: 'Staged', unstaged: 'Not staged' }

type Group = keyof typeof TITLES

/** A row is `group` for a heading and `group:path` for a file. As strings, rows keep the focus across updates. */
function parseRow(row: string): { group: Group; path: string } {
  const [group, ...path] = row.split(':')
  return { group: group as Group, path: path.join(':') }
}

export function Uncommitted(props: { status: GitStatus; actions: GitActions; complete: Complete }) {
  const project = useProject()
  const files = createMemo(() => ({
    conflicted: new Map(props.status.conflicted.map(({ path }) => [path, 'conflicted'] as const)),
    staged: new Map(props.status.staged.map(({ path, state }) => [path, state])),
    unstaged: new Map(props.status.unstaged.map(({ path, state }) => [path, state])),
  }))
  const rows = createMemo(() =>
    Object.entries(files()).flatMap(([group, paths]) =>
      paths.size > 0 ? [group, ...[...paths.keys()].map((path) => `${group}:${path}`)] : [],
    ),
  )
  const [chosen, choose] = createSignal<string>()
  const selected = createMemo(() => (rows().includes(chosen()!) ? chosen() : rows()[1]))

  async function discard(changes: ChangedFile[]) {
    const what = changes[1] ? plural(changes.length, 'file') : changes[0]!.path
    const message = `What is not staged in ${what} will be lost, and new files deleted.`
    if (!(await confirm({ title: 'Discard these edits?', message, action: 'Discard', danger: true }))) return
    const pathsOf = (isNew: boolean) =>
      changes.filter(({ state }) => (state === 'added') === isNew).map(({ path }) => path)
    const [added, tracked] = [pathsOf(true), pathsOf(false)]
    if (added[0] && !(await props.actions.git('clean', '--force', '--', ...added))) return
    if (tracked[0]) await props.actions.git('restore', '--', ...tracked)
  }

  function RowActions(row: { group: Group; path: string }) {
    const name = () => row.path || 'all'
    const git = (command: string) => void props.actions.git(command, '--', row.path || '.')
    return (
      <Switch>
        <Match when={row.group === 'staged'}>
          <IconButton
            size="small"
            icon={Minus}
            label={`Unstage ${name()}`}
            disabled={props.status.pending && !row.path}
            onClick={() => git('reset')}
          />
        </Match>
        <Match when={row.group === 'unstaged'}>
          <IconButton
            size="small"
            icon={Undo}
            label={`Discard ${name()}`}
            onClick={() =>
              void discard(props.status.unstaged.filter(({ path }) => !row.path || path === row.path))
            }
          />
          {/* `git add .` would also mark every conflict as resolved. */}
          <IconButton
            size="small"
            icon={Plus}
            label={`Stage ${name()}`}
            disabled={files().conflicted.size > 0 && !row.path}
            onClick={() => git('add')}
          />
        </Match>
      </Switch>
    )
  }

  return (
    <Split
      isOpen={chosen() !== undefined && chosen() === selected()}
      onBack={() => choose()}
      list={
        <>
          <Show when={project.writable()}>
            <CommitBox status={props.status} actions={props.actions} complete={props.complete} />
          </Show>
          <RowList label="Uncommitted work" rows={rows()}>
            {(row) => {
              const { group, path } = parseRow(row)
              return path ? (
                <FileRow
                  path={path}
                  state={files()[group].get(path) ?? 'modified'}
                  isSelected={row === selected()}
                  onSelect={() => choose(row)}
                >
                  <RowActions group={group} path={path} />
                </FileRow>
              ) : (
                <div class={styles.heading}>
                  <h2>
                    {TITLES[group]} <small>{files()[group].size}</small>
                  </h2>
                  <RowActions group={group} path="" />
                </div>
              )
            }}
          </RowList>
        </>
      }
    >
      <Show
        when={selected()}
        keyed
        fallback={
          <Empty icon={Check} title={props.status.pending ? 'No conflicts left' : 'Nothing to commit'}>
            {props.status.pending
              ? 'Commit to finish.'
              : 'Edits that you or the agent make will appear here.'}
          </Empty>
        }
      >
        {(row) => {
          const { group, path } = parseRow(row)
          if (group !== 'conflicted')
            return <FileDiff path={path} comparison={group} actions={props.actions} />
          const deletedBy = () => props.status.conflicted.find((it) => it.path === path)?.deletedBy
          return <ConflictView path={path} deletedBy={deletedBy()} actions={props.actions} />
        }}
      </Show>
    </Split>
  )
}
