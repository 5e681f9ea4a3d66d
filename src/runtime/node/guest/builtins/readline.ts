import { EventEmitter } from 'node:events'
import { Readable } from 'node:stream'
import { StringDecoder } from 'node:string_decoder'

interface Options {
  input: NodeJS.ReadableStream
  output?: NodeJS.WritableStream
  prompt?: string
}

/** Reads lines. Input here is never a terminal, so there is no line editing. */
class Interface extends EventEmitter {
  readonly input: Options['input']
  readonly output: Options['output']
  readonly terminal = false
  closed = false
  #prompt: string
  #onAnswer: ((line: string) => void) | undefined

  constructor({ input, output, prompt = '> ' }: Options) {
    super()
    this.input = input
    this.output = output
    this.#prompt = prompt
    const decoder = new StringDecoder()
    let unfinished = ''
    input.on('data', (chunk: Buffer | string) => {
      // A CR at the end may be half of a CRLF.
      const lines = (unfinished + decoder.write(chunk)).split(/\r\n|\n|\r(?!$)/)
      unfinished = lines.pop()!
      for (const line of lines) this.#receive(line)
    })
    input.on('end', () => {
      if (unfinished) this.#receive(unfinished.replace(/\r$/, ''))
      this.close()
    })
    input.on('error', (error) => this.emit('error', error))
  }

  question(query: string, ...rest: unknown[]): Promise<string> {
    const callback = rest.find((it) => typeof it === 'function')
    this.output?.write(query)
    return new Promise((answer) => (this.#onAnswer = (callback as typeof answer | undefined) ?? answer))
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt
  }

  prompt(): void {
    this.output?.write(this.#prompt)
  }

  pause(): this {
    this.input.pause()
    return this
  }

  resume(): this {
    this.input.resume()
    return this
  }

  close(): void {
    if (this.closed) return
    this.closed = true
    this.pause().emit('close')
  }

  [Symbol.asyncIterator](): AsyncIterator<string> {
    const lines = new Readable({ objectMode: true, read() {} })
    this.on('line', (line) => lines.push(line))
    this.on('close', () => lines.push(null))
    this.on('error', (error) => lines.destroy(error))
    return lines[Symbol.asyncIterator]()
  }

  #receive(line: string): void {
    const onAnswer = this.#onAnswer
    this.#onAnswer = undefined
    if (onAnswer) onAnswer(line)
    else this.emit('line', line)
  }
}

const control = (stream: NodeJS.WritableStream, sequence: string) => stream.write(`\x1b[${sequence}`)

export const readline = {
  Interface,
  createInterface: (options: Options | Options['input'], output?: Options['output']) =>
    new Interface('input' in options ? options : { input: options, output }),
  clearLine: (stream: NodeJS.WritableStream, side: number) =>
    control(stream, `${side < 0 ? 1 : side > 0 ? 0 : 2}K`),
  clearScreenDown: (stream: NodeJS.WritableStream) => control(stream, '0J'),
  cursorTo: (stream: NodeJS.WritableStream, x: number, y?: number) =>
    control(stream, typeof y === 'number' ? `${y + 1};${x + 1}H` : `${x + 1}G`),
  moveCursor(stream: NodeJS.WritableStream, right: number, down: number) {
    if (right) control(stream, right < 0 ? `${-right}D` : `${right}C`)
    if (down) control(stream, down < 0 ? `${-down}A` : `${down}B`)
  },
  emitKeypressEvents() {},
}
