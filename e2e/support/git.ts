import { execFileSync, spawn, spawnSync } from 'node:child_process'
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { devNull, tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { unzipSync, zipSync } from 'fflate'
import { listen } from './server'

export const AUTHOR = { name: 'Test Author', email: 'author@example.com' }

const SETTINGS = {
  'user.name': AUTHOR.name,
  'user.email': AUTHOR.email,
  'init.defaultBranch': 'main',
  'advice.statusHints': 'false',
  'gc.auto': '0',
  'http.proxy': '',
}

/** Native git with none of this machine's configuration. */
const ENV = {
  PATH: process.env.PATH,
  LC_ALL: 'C',
  TZ: process.env.TZ,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_EDITOR: 'true',
  GIT_CONFIG_COUNT: String(Object.keys(SETTINGS).length),
  ...Object.fromEntries(
    Object.entries(SETTINGS).flatMap(([key, value], n) => [
      [`GIT_CONFIG_KEY_${n}`, key],
      [`GIT_CONFIG_VALUE_${n}`, value],
    ]),
  ),
}

/** A temporary folder in which native git is the judge. */
export function nativeFolder(files = {}) {
  const path = mkdtempSync(join(tmpdir(), 'latch-git-'))
  const options = ({ cwd = '', env = {}, ...more } = {}) => ({
    cwd: join(path, cwd),
    env: { ...ENV, ...env },
    maxBuffer: 2 ** 30,
    ...more,
  })
  const folder = {
    path,
    /** Throws if git fails. */
    git: (...args) => String(folder.bytes(args)).trimEnd(),
    bytes: (args, more) => execFileSync('git', args, options({ stdio: 'pipe', ...more })),
    attempt: (args, cwd) => spawnSync('git', args, options({ cwd, encoding: 'utf8' })),

    /** A content is a string, bytes, `{ executable }`, `{ link }`, or `null` to delete. */
    write(contents) {
      for (const [name, content] of Object.entries(contents)) {
        const file = join(path, name)
        if (content === null || typeof content.link === 'string')
          rmSync(file, { recursive: true, force: true })
        if (content === null) continue
        mkdirSync(dirname(file), { recursive: true })
        if (typeof content.link === 'string') symlinkSync(content.link, file)
        else writeFileSync(file, content.executable ?? content)
        if (content.executable) chmodSync(file, 0o755)
      }
    },

    commit(message, contents = {}) {
      folder.write(contents)
      folder.git('add', '--all')
      folder.git('commit', '--allow-empty', '-qm', message)
      return folder.git('rev-parse', 'HEAD')
    },

    /** With `.git`, modes and links. */
    zip() {
      const entries = readdirSync(path, { recursive: true, withFileTypes: true }).filter(
        (it) => !it.isDirectory(),
      )
      const zipped = entries.map((entry) => {
        const file = join(entry.parentPath, entry.name)
        const bytes = entry.isSymbolicLink() ? Buffer.from(readlinkSync(file)) : readFileSync(file)
        return [relative(path, file), [bytes, { os: 3, attrs: lstatSync(file).mode << 16, level: 0 }]]
      })
      return Buffer.from(zipSync(Object.fromEntries(zipped)))
    },

    unzip(zip) {
      for (const [name, bytes] of Object.entries(unzipSync(zip))) {
        if (name.endsWith('/')) mkdirSync(join(path, name), { recursive: true })
        else folder.write({ [name]: bytes })
      }
    },

    remove: () => rmSync(path, { recursive: true, force: true }),
  }
  folder.write(files)
  return folder
}

export function nativeRepository(files) {
  const folder = nativeFolder()
  folder.git('init', '-q', '--template=')
  if (files) folder.commit('First', files)
  return folder
}

export function allowCors(request, response) {
  response.setHeader('Access-Control-Allow-Origin', '*')
  response.setHeader('Access-Control-Allow-Headers', 'authorization, content-type, git-protocol')
  response.setHeader('Access-Control-Allow-Methods', 'GET, POST, PATCH')
  if (request.method === 'OPTIONS') response.end()
  return request.method === 'OPTIONS'
}

/** Serves a repository with `git http-backend`. A push updates its files too. */
export async function serveRepository(folder, { token, cors = true, onRequest } = {}) {
  folder.git('config', 'http.receivepack', 'true')
  folder.git('config', 'receive.fsckObjects', 'true')
  folder.git('config', 'receive.denyCurrentBranch', 'updateInstead')
  const requests = []
  const server = await listen(async (request, response) => {
    if (cors && allowCors(request, response)) return
    const password = atob(request.headers.authorization?.replace('Basic ', '') ?? '').split(':')[1]
    requests.push({ url: request.url, password })
    if (await onRequest?.(request, response)) return
    if (token && password !== token)
      return void response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end()

    const { pathname, search } = new URL(request.url, 'http://localhost')
    const backend = spawn('git', ['http-backend'], {
      stdio: ['pipe', 'pipe', 'ignore'],
      env: {
        ...ENV,
        GIT_PROJECT_ROOT: folder.path,
        GIT_HTTP_EXPORT_ALL: '1',
        PATH_INFO: pathname.replace('/team/project.git', '/.git'),
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'],
      },
    })
    request.pipe(backend.stdin).on('error', () => {})
    const output = Buffer.concat(await backend.stdout.toArray())
    const end = output.indexOf('\r\n\r\n')
    const { Status = '200', ...headers } = Object.fromEntries(
      String(output.subarray(0, end))
        .split('\r\n')
        .map((line) => line.split(': ')),
    )
    response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4))
  })
  return {
    ...server,
    origin: server.url,
    host: new URL(server.url).host,
    url: `${server.url}/team/project.git`,
    requests,
  }
}

/** The real @isomorphic-git/cors-proxy, allowed to reach one loopback host over plain HTTP. */
export async function startProxy(host) {
  // It reads this when it loads, and the query makes it load again.
  process.env.INSECURE_HTTP_ORIGINS = host
  const { default: handler } = await import(`${import.meta.resolve('@isomorphic-git/cors-proxy')}?${host}`)
  return listen((request, response) => handler(request, response))
}
