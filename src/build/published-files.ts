import { execSync } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { unpackTar } from 'modern-tar'

/** The files of `name@version`, by path. npm downloads it, and nothing of it is installed or run. */
export async function publishedFiles(release: string): Promise<Map<string, Uint8Array>> {
  if (!/^@?\w[\w./-]*@\d[\w.-]*$/.test(release)) throw new Error(`"${release}" is not name@version.`)
  const folder = mkdtempSync(join(tmpdir(), 'latch-pack-'))
  try {
    execSync(`npm pack ${release} --prefer-offline --loglevel=error`, { cwd: folder })
    const archive = gunzipSync(readFileSync(join(folder, readdirSync(folder)[0]!)))
    const entries = await unpackTar(archive, { strip: 1, filter: ({ type }) => type === 'file' })
    return new Map(entries.map(({ header, data }) => [header.name, data ?? new Uint8Array()]))
  } finally {
    rmSync(folder, { recursive: true })
  }
}
