/** A browser cannot speak SSH, so an SSH address stands for the same repository over HTTPS. */
export function parseRemoteUrl(written: string): URL | undefined {
  const text = written
    .trim()
    .replace(/^ssh:\/\/(?:[^@/]+@)?([^:/]+)(?::\d+)?\//i, 'https://$1/')
    .replace(/^[\w.-]+@([\w.-]+):\/?/, 'https://$1/')
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return undefined
  const url = new URL(text)
  url.search = url.hash = ''
  url.pathname = url.pathname.replace(/\/+$/, '')
  return url
}

/** Throws with what to write instead. The message never repeats the address, which may hold a token. */
export function remoteUrl(written: string): URL {
  const url = parseRemoteUrl(written)
  if (!url)
    throw new Error('That is not a repository address. It should look like https://host/owner/name.git.')
  if (url.username || url.password) {
    throw new Error(
      'Leave the user name and token out of the address. A token belongs in Settings, under Git.',
    )
  }
  return url
}
