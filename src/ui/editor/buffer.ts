import { presentableDiff } from '@codemirror/merge'
import { ChangeSet, EditorState, Transaction, type Extension, type StateEffect } from '@codemirror/state'
import type { EditorView } from '@codemirror/view'
import { rewriteText } from '../../fs/edit'
import { formatBytes } from '../../fs/limits'
import { isBinary, messageOf, plainText } from '../../fs/text'
import { createFact, type Fact } from '../../protocol/fact'
import type { Access } from '../../protocol/files'
import { MAX_EDITED_BYTES } from './file-kind'

type Files = Pick<Access['files'], 'read' | 'apply'>

export type StoredFile = NonNullable<Awaited<ReturnType<Files['read']>>>

export type SaveStatus = { kind: 'saved' } | { kind: 'unsaved' } | { kind: 'failed'; reason: string }

const AUTOSAVE_MS = 400
const DIFF_LIMITS = { scanLimit: 5000, timeout: 30 }
const SAVE_TRIES = 3

/**
 * A text file being edited. It knows the stored version and the changes typed since, so a change from
 * outside is merged around the typing like a collaborator's: the cursor and the undo history stay.
 */
export class TextBuffer {
  readonly path: string
  readonly status: Fact<SaveStatus>
  state: EditorState
  /** While the buffer is on screen. */
  view: EditorView | undefined
  scroll: StateEffect<unknown> | undefined

  private readonly files: Files
  private readonly setStatus: (status: SaveStatus) => void
  private stored: { hash: string; bytes: Uint8Array }
  /** From the stored text to `state.doc`. */
  private unsaved: ChangeSet
  private timer: ReturnType<typeof setTimeout> | undefined
  private queue: Promise<unknown> = Promise.resolve()

  constructor(path: string, file: StoredFile, files: Files, extensions: Extension) {
    this.path = path
    this.files = files
    this.stored = { hash: file.entry.hash, bytes: file.bytes }
    this.state = EditorState.create({
      doc: plainText(file.bytes),
      // By default a lone carriage return would count as a line end, and be saved as one.
      extensions: [EditorState.lineSeparator.of('\n'), extensions],
    })
    this.unsaved = this.state.changes()
    ;[this.status, this.setStatus] = createFact<SaveStatus>({ kind: 'saved' })
  }

  get storedHash(): string {
    return this.stored.hash
  }

  get holdsTyping(): boolean {
    return !this.unsaved.empty
  }

  /** Every transaction comes through here, whether or not the buffer is on screen. */
  dispatch(transactions: readonly Transaction[]): void {
    for (const transaction of transactions) {
      this.state = transaction.state
      if (!transaction.docChanged || transaction.annotation(Transaction.remote)) continue
      this.unsaved = this.unsaved.compose(transaction.changes)
      if (this.status().kind === 'saved') this.setStatus({ kind: 'unsaved' })
      clearTimeout(this.timer)
      this.timer = setTimeout(() => void this.save(), AUTOSAVE_MS)
    }
    this.view?.update(transactions)
  }

  /** Never rejects: `status` says how it went. */
  save(): Promise<void> {
    clearTimeout(this.timer)
    return this.inTurn(async () => {
      for (let tries = 1; !this.unsaved.empty; tries++) {
        try {
          await this.write()
          break
        } catch (error) {
          if (tries === SAVE_TRIES || !(await this.mergeStored())) throw error
        }
      }
      this.setStatus({ kind: this.unsaved.empty ? 'saved' : 'unsaved' })
    })
  }

  /** Takes in what is stored now. */
  refresh(): Promise<void> {
    return this.inTurn(() => this.mergeStored())
  }

  /** Stores the text whatever has become of the file. */
  async overwrite(): Promise<void> {
    await this.inTurn(() => this.write({ force: true }))
    await this.save()
  }

  /** The text as a file, for when it cannot be stored. */
  asBlob(): Blob {
    return new Blob([this.state.doc.toString()])
  }

  /** Gives up what is unsaved. */
  discard(): void {
    clearTimeout(this.timer)
    this.unsaved = this.state.changes()
  }

  private inTurn(job: () => Promise<unknown>): Promise<void> {
    const fail = (error: unknown) => this.setStatus({ kind: 'failed', reason: messageOf(error) })
    return (this.queue = this.queue.then(job).then(() => {}, fail))
  }

  private async write({ force = false } = {}): Promise<void> {
    const bytes = rewriteText(this.stored.bytes, this.state.doc.toString())
    const sent = this.unsaved
    // What is typed while the write is under way counts from the text that is being written.
    this.unsaved = this.state.changes()
    try {
      const expect = force ? undefined : this.stored.hash
      const [change] = await this.files.apply([{ path: this.path, content: bytes, expect }])
      this.stored = { hash: change?.after?.hash ?? this.stored.hash, bytes }
    } catch (error) {
      this.unsaved = sent.compose(this.unsaved)
      throw error
    }
  }

  /** Resolves to whether the stored file had moved on. */
  private async mergeStored(): Promise<boolean> {
    const file = await this.files.read(this.path)
    if (!file) throw new Error('The file was deleted or moved meanwhile.')
    if (file.entry.hash === this.stored.hash) return false
    if (isBinary(file.bytes) || file.bytes.length > MAX_EDITED_BYTES) {
      throw new Error(
        `The file was replaced by one that is binary, or over ${formatBytes(MAX_EDITED_BYTES)}.`,
      )
    }
    const [before, after] = [plainText(this.stored.bytes), plainText(file.bytes)]
    const edits = presentableDiff(before, after, DIFF_LIMITS).map(({ fromA, toA, fromB, toB }) => ({
      from: fromA,
      to: toA,
      insert: after.slice(fromB, toB),
    }))
    const outside = ChangeSet.of(edits, this.unsaved.length, '\n')
    const changes = outside.map(this.unsaved)
    this.unsaved = this.unsaved.map(outside, true)
    this.stored = { hash: file.entry.hash, bytes: file.bytes }
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)]
    this.dispatch([this.state.update({ changes, annotations, filter: false })])
    return true
  }
}
