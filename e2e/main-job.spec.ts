import { call, expect, test } from './support/latch'
import { packageFiles, zipOf } from './support/zip'

test.use({ serviceWorkers: 'allow' })

const MAP = 'src/internal/operators/map.ts'
const edit = { path: MAP, old_text: '## Example', new_text: '## Worked example' }

test('a person imports rxjs, asks, plans, builds, reloads offline, and exports exactly the planned change', async ({
  latch,
  model,
  host,
  page,
}) => {
  const rxjs = packageFiles('rxjs')
  expect(Object.keys(rxjs)).toHaveLength(2277)
  await page.goto('./')
  await latch.importZip(
    zipOf(Object.fromEntries(Object.entries(rxjs).map(([path, it]) => [`package/${path}`, it]))),
  )
  await expect(latch.message).toBeVisible()
  await latch.useModel()

  await latch.chooseMode('Ask')
  await latch.chat(
    'Where is map defined?',
    call('grep', { pattern: 'export function map\\b', path: 'src' }),
    call('edit_file', edit),
    `It is in \`${MAP}:5\`.`,
  )
  expect(model.results()).toEqual([expect.stringContaining(`${MAP}:`), expect.stringContaining('refused')])
  await expect(latch.conversation).toContainText('0 files changed')

  await latch.chooseMode('Plan')
  const steps = [{ title: 'Rename the heading', detail: 'Say that it is worked.', files: [MAP] }]
  await latch.chat(
    'Plan a clearer heading.',
    call('propose_plan', { title: 'A clearer heading', summary: 'One line.', steps }),
  )
  model.says(call('edit_file', edit), 'Built.')
  await latch.turn(() => latch.button('Build this plan').click())
  await expect(latch.mode).toContainText('Build')
  await expect(latch.conversation).toContainText('1 file changed')

  await latch.installed()
  await host.close()
  await page.reload()
  await expect(latch.conversation).toContainText('Built.')
  await expect(latch.mode).toContainText('Auto')
  const search = call('grep', { pattern: edit.new_text })
  await latch.chat('What has changed?', search, call('git_diff'), 'One heading.')
  expect(model.results().at(-2)).toContain(`${MAP}:`)
  expect(model.results().at(-1)).toContain('+ * ## Worked example')

  const exported = await latch.exported()
  expect(Object.keys(exported).sort()).toEqual(Object.keys(rxjs).sort())
  expect(Object.keys(rxjs).filter((path) => !rxjs[path].equals(exported[path]))).toEqual([MAP])
  expect(String(exported[MAP])).toBe(String(rxjs[MAP]).replace(edit.old_text, edit.new_text))
})
