import { isSecretPath } from '../../fs/secrets'
import { plainText } from '../../fs/text'
import type { Tree } from '../../fs/tree'
import type { Access } from '../../protocol/files'
import { parseEnv } from '../env-file'

/** Anything shorter, such as `true` or a port, would blank out ordinary output. */
const SHORTEST_SECRET = 6

/** Blanks out the lines and values of the project's secret files, which the user may have printed. */
export async function withoutSecrets(text: string, tree: Tree, files: Access['files']): Promise<string> {
  const secretFiles = tree
    .files('', (path) => path.endsWith('node_modules'))
    .filter(([path]) => isSecretPath(path))
  const contents = await files.blobs(secretFiles.map(([, { hash }]) => hash))
  return (
    contents
      .flatMap((bytes) => secretsIn(plainText(bytes)))
      .filter((secret) => secret.length >= SHORTEST_SECRET)
      // A secret that starts with another would otherwise keep its end.
      .sort((a, b) => b.length - a.length)
      .reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text)
  )
}

const secretsIn = (file: string): string[] => [
  ...Object.values(parseEnv(file)),
  ...file.split('\n').map((line) => line.trim()),
  ...Array.from(file.matchAll(/[=:][ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^"'\s]+))/g), (match) =>
    match.slice(1).join(''),
  ),
]
