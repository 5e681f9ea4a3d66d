#!/usr/bin/env node
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { messageOf } from '../fs/text'
import { serveApp } from './serve'

/** Fixed, because the browser keeps projects by origin, and the port is part of it. */
const PORT = 47219

const USAGE = `Usage: latch [--port N]

Serves Latch on this machine alone, at http://127.0.0.1:${PORT}.
Your browser keeps projects by address, so another port starts with none.`

function fail(message: string): never {
  console.error(message)
  process.exit(1)
}

function readOptions(): { port: string; help?: boolean } {
  try {
    return parseArgs({
      options: { port: { type: 'string', default: String(PORT) }, help: { type: 'boolean', short: 'h' } },
    }).values
  } catch (error) {
    return fail(`${messageOf(error)}\n\n${USAGE}`)
  }
}

function serve(port: number): void {
  const url = `http://127.0.0.1:${port}`
  createServer(serveApp(fileURLToPath(new URL('../app', import.meta.url))))
    .on('error', (error: NodeJS.ErrnoException) =>
      fail(
        error.code === 'EADDRINUSE'
          ? `Port ${port} is in use. If Latch is already running, open ${url}; if not, stop what uses the port.`
          : error.message,
      ),
    )
    .listen(port, '127.0.0.1', () => console.log(`Latch is running at ${url}`))
}

const { port, help } = readOptions()
if (help) console.log(USAGE)
else if (/^[1-9]\d*$/.test(port) && Number(port) < 65536) serve(Number(port))
else fail(`"${port}" is not a port. Give a number from 1 to 65535.`)
