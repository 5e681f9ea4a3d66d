import { execFile } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gzipSync } from 'node:zlib'
import { packTar } from 'modern-tar'
import { runServer } from 'verdaccio'
import { typeSetting } from './settings'
import { packageFiles } from './zip'

export const tarballOf = async (entries) =>
  gzipSync(
    await packTar(
      entries.map(({ body = '', ...header }) => ({
        header: { size: Buffer.byteLength(body), ...header },
        body: header.type ? undefined : body,
      })),
    ),
  )

/** Verdaccio on loopback, with no uplink: it holds only what a test publishes. */
export async function startRegistry() {
  const storage = mkdtempSync(join(tmpdir(), 'latch-registry-'))
  const server = await runServer({
    storage,
    self_path: storage,
    uplinks: {},
    packages: { '**': { access: '$all', publish: '$all' } },
    max_body_size: '100mb',
    web: { enable: false },
    log: { type: 'stdout', level: 'fatal' },
  })
  const requests = []
  server.prependListener('request', ({ method, url }) => method === 'GET' && requests.push(url))
  await new Promise((done) => server.listen(0, '127.0.0.1', done))
  const url = `http://127.0.0.1:${server.address().port}/`
  const published = new Set()

  async function publish(manifest, files = {}, tag = 'latest') {
    const { name, version } = manifest
    const all = {
      'package.json': JSON.stringify(manifest),
      'index.js': `exports.id = '${name}@${version}'`,
      ...files,
    }
    const tarball = await tarballOf(
      Object.entries(all).map(([path, body]) => ({ name: `package/${path}`, body })),
    )
    const file = `${name.split('/').at(-1)}-${version}.tgz`
    const dist = {
      tarball: `${url}${name}/-/${file}`,
      shasum: createHash('sha1').update(tarball).digest('hex'),
      integrity: `sha512-${createHash('sha512').update(tarball).digest('base64')}`,
    }
    const response = await fetch(url + name.replace('/', '%2f'), {
      method: 'PUT',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify({
        _id: name,
        name,
        'dist-tags': { [tag]: version },
        versions: { [version]: { ...manifest, dist } },
        _attachments: { [file]: { data: tarball.toString('base64'), length: tarball.length } },
      }),
    })
    if (!response.ok) throw new Error(`Could not publish ${name}: ${await response.text()}`)
  }

  /** Publishes a package from our own node_modules, with all that it depends on. */
  async function publishInstalled(name, from = '') {
    const folder = [from, from.replace(/(^|\/node_modules\/)(@[^/]+\/)?[^/]+$/, '')]
      .map((it) => (it ? `${it}/node_modules/${name}` : name))
      .concat(name)
      .find((it) => existsSync(join('node_modules', it)))
    const manifest = JSON.parse(readFileSync(join('node_modules', folder, 'package.json'), 'utf8'))
    const id = `${manifest.name}@${manifest.version}`
    if (published.has(id)) return
    published.add(id)
    await publish(manifest, packageFiles(folder))
    for (const next of Object.keys(manifest.dependencies ?? {})) await publishInstalled(next, folder)
  }

  async function close() {
    server.closeAllConnections()
    await new Promise((done) => server.close(done))
    rmSync(storage, { recursive: true, force: true })
  }

  return { url, requests, publish, publishInstalled, close }
}

export const useRegistry = (page, url) => typeSetting(page, 'Packages', 'Package registry', url)

/** The real npm, with none of this machine's settings and no registry but the one at `url`. */
export function nativeNpmIn(cwd, url, line) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_|proxy/i.test(name)))
  const options = `--registry=${url} --cache=.cache --userconfig=.none --no-audit --no-fund --no-update-notifier`
  return promisify(execFile)('npm', `${line} ${options}`.split(' '), { cwd, env })
}
