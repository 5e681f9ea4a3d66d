import { encodeText } from '../../fs/text'
import { encodeCommit, hashObject, shortId, type GitObject } from '../objects'
import type { ApiCommit } from './github-api'

/** Minutes behind UTC: the whole hours first, as the likeliest. */
const ZONES = [0]
  .concat(Array.from({ length: 27 }, (_, step) => (12 - step) * 60).filter(Boolean))
  .concat(-330, -345, -210, -270, -390, -525, -570, -630, -765, -825, 150, 210, 270, 570)

/**
 * The API describes a commit and does not give its bytes: times are in UTC and the message's last line end
 * is gone. The id says which spelling is right, so these are tried until one has it.
 */
export async function rebuildCommit(commit: ApiCommit): Promise<GitObject> {
  for (const candidate of spellings(commit))
    if ((await hashObject(candidate)) === commit.sha) return candidate
  throw new Error(
    `GitHub's API does not say enough about commit ${shortId(commit.sha)} to copy it exactly. Use a proxy for this repository.`,
  )
}

function* spellings({
  tree,
  parents,
  author,
  committer,
  message,
  verification,
}: ApiCommit): Generator<GitObject> {
  if (verification?.payload && verification.signature) {
    const { payload, signature } = verification
    const end = payload.indexOf('\n\n')
    for (const text of [signature.replace(/\n$/, ''), signature, `${signature}\n`]) {
      const header = `\ngpgsig ${text.replaceAll('\n', '\n ')}`
      yield { type: 'commit', body: encodeText(payload.slice(0, end) + header + payload.slice(end)) }
    }
  }
  const at = ({ name, email, date }: ApiCommit['author'], timezoneOffset: number) => ({
    name,
    email,
    timestamp: Date.parse(date) / 1000,
    timezoneOffset,
  })
  const pairs = [
    ...ZONES.map((zone) => [zone, zone]),
    ...ZONES.flatMap((first) => ZONES.map((second) => [first, second])),
  ]
  for (const [first = 0, second = 0] of pairs) {
    for (const ending of ['\n', '', '\n\n']) {
      yield encodeCommit({
        tree: tree.sha,
        parent: parents.map(({ sha }) => sha),
        author: at(author, first),
        committer: at(committer, second),
        message: message + ending,
      })
    }
  }
}
