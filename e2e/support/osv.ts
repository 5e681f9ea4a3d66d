import { text as readBody } from 'node:stream/consumers'
import { listen } from './server'

/**
 * OSV's API as its documentation describes it. `affects` maps `name@version` to records. A query gets one id
 * to a page, and a record that is only an id cannot be fetched.
 */
export async function startOsv(affects) {
  const batches = []
  const records = Object.values(affects).flat()
  const server = await listen(async (request, response) => {
    const send = (status, value) =>
      response.writeHead(status, { 'Access-Control-Allow-Origin': '*' }).end(JSON.stringify(value))
    if (request.url !== '/v1/querybatch') {
      const record = records.find(({ id, summary }) => summary && request.url === `/v1/vulns/${id}`)
      return record ? send(200, record) : send(404, { code: 5, message: 'Bug not found.' })
    }
    const { queries } = JSON.parse(await readBody(request))
    batches.push(queries)
    if (queries.length > 1000) return send(400, { code: 3, message: 'Too many queries.' })
    const results = queries.map(({ package: { name }, version, page_token: token = '0' }) => {
      const [record, next] = (affects[`${name}@${version}`] ?? []).slice(Number(token))
      const vulns = record && [{ id: record.id, modified: '2026-01-01T00:00:00Z' }]
      return { vulns, next_page_token: next && String(Number(token) + 1) }
    })
    send(200, { results })
  })
  return { ...server, batches }
}

/** A record as GitHub's database writes them, with one range for each fix. */
export const advisory = (id, name, severity, ...fixes) => ({
  id,
  summary: `A flaw in ${name}`,
  aliases: [`CVE-of-${id}`],
  database_specific: { severity },
  affected: fixes.map((fixed) => ({
    package: { ecosystem: 'npm', name },
    ranges: [{ type: 'SEMVER', events: [{ introduced: `${fixed[0]}.0.0` }, { fixed }] }],
  })),
})
