import type { PreviewState } from '../../protocol/preview'

/** The preview, as its tab sees it. Every getter is reactive. */
export interface PreviewControls {
  state(): PreviewState
  /** A WebContainer dev server, which takes the place of the embedded preview while it runs. */
  serverUrl(): string | undefined
  /** Runs the project inside `parent`, and again on every save, until the result is called. */
  show(parent: HTMLElement): () => void
  go(address: string): void
  back(): void
  reload(): void
  stop(): void
  clearConsole(): void
}
