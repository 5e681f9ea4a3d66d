import { call, expect, test } from './support/latch'

const FILES = {
  'tsconfig.json': '{ "compilerOptions": { "module": "preserve", "lib": ["es2022"] } }',
  'price.ts': '/** In cents. */\nexport const price = (n: number) => n * 100\n',
  'cart.ts': "import { price } from './price'\nexport const total = price(2)\n",
  'tool.py': 'def run():\n    yield\n',
  '.env': 'KEY=hunter2\n',
}

const edit = (path, old_text, new_text) => call('edit_file', { path, old_text, new_text })
const open = (latch, name) => latch.files.getByRole('treeitem', { name }).click()

test.describe('offline', () => {
  test.use({ serviceWorkers: 'allow' })

  test('an edit tells the model what it broke, and the code tools answer', async ({ host, latch, model }) => {
    await latch.start(FILES)
    await latch.installed()
    await host.close()
    await latch.chooseMode('Agent')
    await latch.chat(
      'Go',
      edit('price.ts', '(n: number) => n * 100', '(n: string) => n'),
      edit('tool.py', 'run()', 'run('),
      call('diagnostics'),
      call('lsp_query', { operation: 'references', path: 'price.ts', symbol: 'price' }),
      call('lsp_query', { operation: 'symbols', path: 'price.ts' }),
      call('query_graph', { path: 'price.ts', direction: 'importers' }),
      'Done.',
    )
    expect(model.results()).toEqual([
      expect.stringContaining("caused 1 type error:\ncart.ts:2:28 Argument of type 'number'"),
      expect.stringMatching(/syntax error.*\ntool\.py:1/),
      expect.stringMatching(/in 4 files checked\.\ncart\.ts:2.*\ntool\.py:1/),
      expect.stringContaining('cart.ts:2 export const total = price(2)'),
      'function price 2-2',
      'cart.ts → price.ts',
    ])
  })
})

test('the editor completes, underlines, explains and goes to a definition', async ({ page, latch }) => {
  await latch.start(FILES)
  await open(latch, 'cart.ts')
  const editor = page.getByRole('textbox', { name: 'Editor' })
  await editor.click()
  await page.keyboard.press('ControlOrMeta+End')
  await page.keyboard.type('total.toPr')
  await expect(page.locator('.cm-lintRange-error')).toHaveText('toPr')
  await page.keyboard.type('e')
  await page.getByRole('option', { name: 'toPrecision' }).click()
  await expect(page.locator('.cm-lintRange-error')).toBeHidden()

  const use = editor.locator('.cm-line').nth(1).getByText('price')
  await use.hover()
  await expect(page.locator('.cm-symbol-info')).toContainText('In cents.')
  await use.click()
  await page.keyboard.press('F12')
  await expect(editor).toContainText('n * 100')
})

test('get_active_editor gives the selection, unless the file is secret', async ({ page, latch, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Ask')
  const editor = page.getByRole('textbox', { name: 'Editor' })
  for (const [name, text] of [
    ['tool.py', 'yield'],
    ['.env', 'hunter2'],
  ]) {
    await open(latch, name)
    await editor.getByText(text).click()
    await page.keyboard.press('ControlOrMeta+a')
    await latch.chat('Look', call('get_active_editor'), 'Seen.')
  }
  expect(model.results()).toEqual([
    expect.stringMatching(/^tool\.py is open.* selected:\ndef run/),
    'No file that you can read is open in the editor.',
  ])
  expect(JSON.stringify(model.requests)).not.toContain('hunter2')
})
