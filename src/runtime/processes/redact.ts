import { isSecretPath } from '../../fs/secrets'
import { plainText } from '../../fs/text'
import type { Tree } from '../../fs/tree'
import type { Access } from '../../protocol/files'

/** Anything shorter, such as `true` or a port, would blank out ordinary output. */
const SHORTEST_SECRET = 6

/** Blanks out the lines and values of the project's secret files, which the user may have printed. */
export async function withoutSecrets(text: string, tree: Tree, files: Access['files']): Promise<string> {
  const secretFiles = tree
    .files('', (path) => path.endsWith('node_modules'))
    .filter(([path]) => isSecretPath(path))
  const contents = await files.blobs(secretFiles.map(([, { hash }]) => hash))
  return contents
    .flatMap((bytes) => plainText(bytes).split('\n'))
    .flatMap((line) => [line.trim(), /[=:]\s*["']?([^"'\s]+)/.exec(line)?.[1] ?? ''])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text)
}
