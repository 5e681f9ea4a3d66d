import type { EntryOf, Review, Rewind } from '../../chat/entry'
import { standingTurns, stepsToRedo, stepsToReject, stepsToRestore, stepsToRewind } from '../../chat/history'
import { liveEntries } from '../../chat/log'
import { receiptPaths } from '../../chat/view'
import { invert, type Change } from '../../fs/change'
import { createFact } from '../../protocol/fact'
import type { Remote } from '../../protocol/rpc'
import type { Step, WorkspaceApi } from '../../protocol/workspace'
import { useChat } from '../chat/chat-context'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import { confirmOverwrite } from './confirm-overwrite'
import type { ReviewHunk } from './hunks'

export type Replay = Remote<WorkspaceApi>['replay']

export type History = ReturnType<typeof useHistory>

/** One step at a time in the whole page, since each is worked out from the log as the last one left it. */
const [isBusy, setBusy] = createFact(false)

/** Moves the chat on screen, and its files, back and forth. Each action resolves to whether it happened. */
export function useHistory(replay: Replay) {
  const project = useProject()
  const chat = useChat()
  const { conversation } = chat
  const canAct = () => chat.canSend() && !isBusy()

  async function act(job: () => Promise<boolean>): Promise<boolean> {
    if (!canAct()) return false
    setBusy(true)
    const happened = await attempt(job)
    setBusy(false)
    return happened ?? false
  }

  async function run(steps: readonly Step[], overwrite = false) {
    await project.desk.flush()
    return replay(project.id, conversation.info().copy, steps, { overwrite })
  }

  /** Changes the files, asking before it overwrites a later edit, and then logs what it did. */
  async function change(steps: readonly Step[], log: (changes: Change[]) => Promise<void>): Promise<boolean> {
    let result = steps.length > 0 ? await run(steps) : { changes: [] }
    if ('conflicts' in result && (await confirmOverwrite(result.conflicts))) result = await run(steps, true)
    if ('conflicts' in result) return false
    await log(result.changes)
    return true
  }

  return {
    canAct,

    redoTurn: (turn: string) =>
      act(() =>
        change(stepsToRedo(conversation.log(), turn), (changes) =>
          conversation.append({ type: 'redo', turn, paths: receiptPaths(changes), changes }),
        ),
      ),

    judgeFiles: (turn: string, paths: string[], verdict: Review['verdict']) =>
      act(() => {
        const stepsFor = { accepted: () => [], rejected: stepsToReject, open: stepsToRestore }[verdict]
        return change(stepsFor(conversation.log(), turn, new Set(paths)), (changes) =>
          conversation.append({ type: 'review', turn, verdict, paths, changes }),
        )
      }),

    judgeHunk: (turn: string, hunk: ReviewHunk, verdict: Review['verdict']) =>
      act(async () => {
        const { path } = hunk.forward
        const steps = { accepted: [], rejected: [hunk.back], open: [hunk.forward] }[verdict]
        const result = await run(steps)
        // Overwriting the whole file for one hunk would take other hunks with it.
        if ('conflicts' in result)
          throw new Error(
            `Those lines of ${path} have been edited since. Change them in the editor, or reject the whole file.`,
          )
        await conversation.append({ type: 'review', turn, verdict, paths: [path], hunk: hunk.key, ...result })
        return true
      }),

    rewind: (message: EntryOf<'user'>, scope: NonNullable<Rewind['scope']>) =>
      act(() => {
        const log = conversation.log()
        const live = liveEntries(log)
        const head = scope === 'files' ? log.at(-1) : live[live.findIndex(({ id }) => id === message.id) - 1]
        return change(scope === 'chat' ? [] : stepsToRewind(log, message.id), async (changes) => {
          await conversation.append({ type: 'rewind', head: head?.id, scope, changes })
          // The turns stay in the chat, so the user and the model are told that they no longer stand.
          for (const { turn, receipt } of scope === 'files' ? standingTurns(log, message.id) : [])
            await conversation.append({ type: 'undo', turn, paths: receiptPaths(receipt), changes: [] })
        })
      }),

    redoRewind: (rewind: EntryOf<'rewind'>) =>
      act(() => {
        const log = conversation.log()
        const head = log[log.findIndex(({ id }) => id === rewind.id) - 1]?.id
        return change(invert(rewind.changes ?? []), (changes) =>
          conversation.append({ type: 'rewind', head, changes }),
        )
      }),
  }
}
