import { join } from 'node:path'
import { sendJson } from './cors'
import { allowCors } from './git'
import { listen } from './server'

/**
 * The part of GitHub's REST API that Latch uses, scripted over a real repository.
 * Like GitHub, it gives times in UTC and messages without their last line end.
 */
export async function serveGitHub(folder, { token, trimsMessages = false } = {}) {
  const requests = []
  const text = (args, more) => String(folder.bytes(args, more)).trim()
  const tip = (branch) =>
    folder.attempt(['rev-parse', '-q', '--verify', `refs/heads/${branch}`]).stdout.trim()
  const storeBlob = (input) => text(['hash-object', '-w', '--stdin'], { input })

  function describeCommit(sha) {
    const raw = String(folder.bytes(['cat-file', 'commit', sha]))
    const person = (role) => {
      const [, name, email, time] = new RegExp(`^${role} (.*) <(.*)> (\\d+)`, 'm').exec(raw)
      return { name, email, date: new Date(time * 1000).toISOString().replace('.000', '') }
    }
    const signed = /^gpgsig (.*\n( .*\n)*)/m.exec(raw)
    return {
      sha,
      tree: { sha: /^tree (\w+)/.exec(raw)[1] },
      parents: [...raw.matchAll(/^parent (\w{40})$/gm)].map((match) => ({ sha: match[1] })),
      author: person('author'),
      committer: person('committer'),
      message: raw.slice(raw.indexOf('\n\n') + 2).trimEnd(),
      verification: {
        payload: signed && raw.replace(signed[0], ''),
        signature: signed && signed[1].replaceAll('\n ', '\n'),
      },
    }
  }

  const routes = {
    'GET ': () => ({ default_branch: 'main', private: Boolean(token) }),
    'GET /git/ref/heads/(.+)': (branch) => (tip(branch) ? { object: { sha: tip(branch) } } : 404),
    'GET /git/commits/(\\w+)': describeCommit,
    'GET /git/blobs/(\\w+)': (sha) => ({
      content: folder.bytes(['cat-file', 'blob', sha]).toString('base64').replace(/.{60}/g, '$&\n'),
    }),
    'GET /git/trees/(\\w+)(\\?recursive=1)?': (sha, recursive) => {
      const rows = text(['ls-tree', '-z', ...(recursive ? ['-rt'] : []), sha]).matchAll(
        /(\d+) (\w+) (\w+)\t([^\0]+)/g,
      )
      return {
        truncated: false,
        tree: [...rows].map(([, mode, type, id, path]) => ({ mode, type, sha: id, path })),
      }
    },
    'POST /git/blobs': ({ content, encoding }) => ({ sha: storeBlob(Buffer.from(content, encoding)) }),
    'POST /git/trees': ({ base_tree: base, tree }) => {
      const env = { GIT_INDEX_FILE: join(folder.path, '.git/api-index') }
      const rows = tree.map(({ path, mode, sha, content }) =>
        sha === null ? `0 ${'0'.repeat(40)}\t${path}\0` : `${mode} ${sha ?? storeBlob(content)}\t${path}\0`,
      )
      text(['read-tree', base ?? '--empty'], { env })
      text(['update-index', '-z', '--index-info'], { env, input: rows.join('') })
      return { sha: text(['write-tree'], { env }) }
    },
    'POST /git/commits': ({ tree, parents, message, author, committer }) => {
      const fields = Object.entries({ AUTHOR: author, COMMITTER: committer }).flatMap(([role, who]) =>
        Object.entries(who).map(([field, value]) => [`GIT_${role}_${field.toUpperCase()}`, value]),
      )
      const input = trimsMessages ? message.trimEnd() : message
      return describeCommit(
        text(['commit-tree', tree, ...parents.flatMap((id) => ['-p', id])], {
          input,
          env: Object.fromEntries(fields),
        }),
      )
    },
    'POST /git/refs': ({ ref, sha }) => (text(['update-ref', ref, sha, '']), { object: { sha } }),
    'PATCH /git/refs/heads/(.+)': (branch, { sha, force }) => {
      if (!force && folder.attempt(['merge-base', '--is-ancestor', tip(branch), sha]).status !== 0) return 422
      text(['update-ref', `refs/heads/${branch}`, sha])
      return { object: { sha } }
    },
  }

  const server = await listen(async (request, response) => {
    if (allowCors(request, response)) return
    const line = `${request.method} ${decodeURIComponent(request.url).replace('/api/v3/repos/team/project', '')}`
    const body = String(Buffer.concat(await request.toArray()))
    requests.push(line)
    const [pattern, route] = Object.entries(routes).find(([each]) => new RegExp(`^${each}$`).test(line)) ?? []
    const isLetIn = !token || request.headers.authorization === `Bearer ${token}`
    const answer =
      route && isLetIn
        ? route(...new RegExp(`^${pattern}$`).exec(line).slice(1), body && JSON.parse(body))
        : 404
    if (typeof answer === 'number') sendJson(response, answer, { message: 'Refused' })
    else sendJson(response, 200, answer)
  })
  return {
    ...server,
    origin: server.url,
    host: new URL(server.url).host,
    url: `${server.url}/team/project`,
    requests,
  }
}
