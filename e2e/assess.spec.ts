import { generateKeyPairSync } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { call, expect, test } from './support/latch'
import { advisory, startOsv } from './support/osv'
import { inSettings, typeSetting } from './support/settings'

// In two halves, so that no scanner takes this file for a leak.
const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_')
const KEY = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({
  type: 'pkcs8',
  format: 'pem',
})

const FILES = {
  'package.json': JSON.stringify({ name: 'shop', dependencies: { cart: '1' } }),
  'package-lock.json': JSON.stringify({
    lockfileVersion: 3,
    packages: {
      '': { name: 'shop', dependencies: { cart: '1' } },
      'node_modules/cart': { version: '1.0.0', license: 'MIT', dependencies: { sum: '2' } },
      'node_modules/sum': { version: '2.0.0', license: 'ISC' },
    },
  }),
  'src/page.ts': `const token = '${TOKEN}'\ndocument.body.innerHTML = location.hash\n`,
  'deploy.json': JSON.stringify({ private_key_id: '1', private_key: KEY }),
  '.env': `TOKEN=${TOKEN}\n`,
}

test.beforeEach(async ({ latch }) => {
  await latch.start(FILES)
  await latch.chooseMode('Assess')
})

test("a scan of the turn's copy gives places, and neither secrets nor hidden files", async ({
  latch,
  model,
}) => {
  await latch.chat(
    'Assess.',
    call('shell', { command: "echo 'eval(text)' > scratch.js" }),
    call('scan_code'),
    'Done.',
  )
  const result = model.results().at(-1)
  expect(result).toContain('src/page.ts:1: found GitHub Token')
  expect(result).toContain('deploy.json:1: found GCP')
  expect(result).toContain('src/page.ts:2: puts text in a page as HTML')
  expect(result).toContain('scratch.js:1: runs text as code')
  for (const hidden of ['.env', TOKEN.slice(4, 12), KEY.split('\n')[2]]) expect(result).not.toContain(hidden)
})

test('the SBOM is downloaded from its card, also after a reload', async ({ latch, page, model }) => {
  await latch.chat('Assess.', call('make_sbom', { path: 'package-lock.json' }), 'Done.')
  expect(model.results()[0]).toMatch(/2 packages.*MIT: 1.*ISC: 1/s)
  await page.reload()
  const download = page.waitForEvent('download')
  await latch.button('Download sbom.cdx.json').click()
  const { components } = JSON.parse(await readFile(await (await download).path(), 'utf8'))
  expect(components.map(({ purl }) => purl)).toEqual(['pkg:npm/cart@1.0.0', 'pkg:npm/sum@2.0.0'])
})

test('the first advisory look-up asks, even with /yolo, and sends nothing before a yes', async ({
  latch,
  page,
  model,
}) => {
  const osv = await startOsv({ 'sum@2.0.0': [advisory('GHSA-1', 'sum', 'HIGH', '2.0.3')] })
  await typeSetting(page, 'Advisories', 'Advisory server', osv.url)
  await latch.send('/yolo')
  model.says(call('check_advisories'), 'Done.')
  await latch.send('Assess.')
  await expect(latch.conversation).toContainText("send the names and versions of this project's packages")
  expect(osv.batches).toEqual([])
  await latch.turn(() => latch.button('Allow').click())
  expect(model.results()[0]).toContain('sum@2.0.0 (via cart) GHSA-1 CVE-of-GHSA-1 [high, fixed in 2.0.3]')

  await latch.chat('Again.', call('check_advisories'), 'Done.')
  expect(osv.batches).toHaveLength(2)
  await inSettings(page, 'Contacted hosts', (dialog) => expect(dialog).toContainText(new URL(osv.url).host))
  await osv.close()
})

test('offline, the advisory look-up is not offered', async ({ latch, page, model }) => {
  // Playwright's own switch would cut off the model on loopback too.
  await page.evaluate(() => Object.defineProperty(navigator, 'onLine', { value: false }))
  await latch.chat('Assess.', 'Done.')
  expect(model.toolNames()).toEqual(expect.arrayContaining(['scan_code', 'make_sbom']))
  expect(model.toolNames()).not.toContain('check_advisories')
})
