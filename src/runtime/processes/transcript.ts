import { plural } from '../../fs/text'

// oxlint-disable-next-line no-control-regex -- A terminal's escape sequences are made of them.
const ESCAPE_SEQUENCE = /\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))/g

/** Output as it would be left on a screen: no colours, and of a redrawn line only its last state. */
function withoutEscapes(output: string): string {
  const text = output.replaceAll('\x1b[1G', '\r').replace(ESCAPE_SEQUENCE, '')
  if (!text.includes('\r')) return text
  return text
    .split('\n')
    .map((line) => line.split('\r').findLast((state) => state !== '') ?? '')
    .join('\n')
}

/** Keeps both ends of output of any length, in bounded memory. */
export class Transcript {
  private head = ''
  private tail = ''
  private dropped = 0
  private readonly headRoom: number
  private readonly tailRoom: number

  constructor(headRoom: number, tailRoom: number) {
    this.headRoom = headRoom
    this.tailRoom = tailRoom
  }

  add(text: string): void {
    const room = this.headRoom - this.head.length
    this.head += text.slice(0, room)
    this.tail += text.slice(room)
    if (this.tail.length > 2 * this.tailRoom) this.trim()
  }

  text(): string {
    this.trim()
    const gap = this.dropped > 0 ? `\n[… ${plural(this.dropped, 'character')} left out …]\n` : ''
    return withoutEscapes(this.head + gap + this.tail).toWellFormed()
  }

  /** Returns the text, and starts again. */
  take(): string {
    const text = this.text()
    ;[this.head, this.tail, this.dropped] = ['', '', 0]
    return text
  }

  private trim(): void {
    const excess = Math.max(0, this.tail.length - this.tailRoom)
    this.dropped += excess
    this.tail = this.tail.slice(excess)
  }
}
