import { readFileSync } from 'node:fs'
import { call, expect, test } from '../support/latch'
import { packageFiles } from '../support/zip'
import { report } from './report'

test("Assess's scan and SBOM", async ({ latch, model }) => {
  await latch.start({ ...packageFiles('rxjs'), 'package-lock.json': readFileSync('package-lock.json') })
  await latch.chooseMode('Assess')
  const jobs = [
    ['Scan of one file', call('scan_code', { path: 'src/index.ts' }), /in 1 file/],
    ['Scan of rxjs', call('scan_code'), /in [\d,]{5} files/],
    ["SBOM of Latch's lockfile", call('make_sbom'), /of [\d,]+ packages/],
  ]
  for (const [what, made, size] of jobs) {
    await latch.chat('Go.', made, 'Done.')
    const [asked, answered] = model.requests.slice(-2)
    const result = model.results().at(-1)
    expect(result).toMatch(size)
    report(what, answered.receivedAt - asked.answeredAt, 'ms', size.exec(result)[0])
  }
})
