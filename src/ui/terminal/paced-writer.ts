/** xterm cannot yield in the middle of one write, so each is about a frame's work. */
const PIECE = 8 * 1024

/** More than the scrollback holds. Output beyond it would scroll away unseen, so it is skipped. */
const MOST_WAITING = 1024 * 1024

/** Feeds the terminal one piece at a time, so that a flood of output stalls neither the page nor Ctrl+C. */
export class PacedWriter {
  private waiting = ''
  private isWriting = false
  private readonly sink: (piece: string, done: () => void) => void

  constructor(sink: (piece: string, done: () => void) => void) {
    this.sink = sink
  }

  write(text: string): void {
    this.waiting += text
    if (this.waiting.length > 2 * MOST_WAITING) this.keepLast(MOST_WAITING)
    if (!this.isWriting) this.next()
  }

  /** Drops all but the last screenful of what has not been shown yet. */
  skipToEnd(): void {
    this.keepLast(PIECE / 8)
  }

  private keepLast(length: number): void {
    if (this.waiting.length > length) this.waiting = `\n[… output skipped …]\n${this.waiting.slice(-length)}`
  }

  private next(): void {
    const piece = this.waiting.slice(0, PIECE)
    this.waiting = this.waiting.slice(PIECE)
    this.isWriting = piece !== ''
    if (this.isWriting) this.sink(piece, () => this.next())
  }
}
