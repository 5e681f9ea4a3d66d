const OPEN = '<think>'
const CLOSE = '</think>'

/** A server with no reasoning parser leaves the reasoning at the start of the text, between these tags. */
export function splitThinking(write: (type: 'text' | 'reasoning', delta: string) => void): {
  push(delta: string): void
  end(): void
} {
  let place: 'start' | 'reasoning' | 'gap' | 'text' = 'start'
  /** What may turn out to be part of a tag. */
  let held = ''

  function release(length: number, skip = 0): void {
    write(place === 'reasoning' ? 'reasoning' : 'text', held.slice(0, length))
    held = held.slice(length + skip)
  }

  function push(delta: string): void {
    held += delta
    if (place === 'start') {
      const start = held.trimStart()
      if (start.startsWith(OPEN)) [place, held] = ['reasoning', start.slice(OPEN.length)]
      else if (!OPEN.startsWith(start)) place = 'text'
    }
    if (place === 'reasoning') {
      const close = held.indexOf(CLOSE)
      if (close < 0) return release(Math.max(0, held.length - CLOSE.length))
      release(close, CLOSE.length)
      place = 'gap'
    }
    if (place === 'gap' && (held = held.trimStart())) place = 'text'
    if (place === 'text') release(held.length)
  }

  return { push, end: () => release(held.length) }
}
