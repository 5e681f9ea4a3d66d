import { call, expect, test } from './support/latch'
import { previewIn, templateFiles } from './support/preview'

const snapshot = call('preview', { action: 'snapshot' })

test.describe('offline, straight after installing', () => {
  test.use({ serviceWorkers: 'allow' })

  async function offlineWith(template, { page, latch, host }) {
    await page.goto('./')
    await latch.installed()
    await host.close()
    await page.reload()
    await latch.button('New project').click()
    await page.getByRole('radio', { name: template }).check()
    await latch.button('Create').click()
    await expect(latch.message).toBeVisible()
  }

  test('the agent changes the React template and clicks the result', async ({ page, latch, model, host }) => {
    await offlineWith('Vite with React', { page, latch, host })
    await latch.useModel()
    const { site, open } = previewIn(page)
    await open()
    await expect(site.getByRole('button')).toHaveText('Count is 0')

    await latch.chooseMode('Agent')
    await latch.chat(
      'Count in fives',
      call('read_file', { path: 'src/App.tsx' }),
      snapshot,
      call('edit_file', { path: 'src/App.tsx', old_text: 'count + 1', new_text: 'count + 5' }),
      call('preview', { action: 'click', target: 'Count is 0' }),
      'It counts in fives.',
    )
    const [, before, , after] = model.results()
    expect(before).toContain('- heading "Hello, React"\n  - button "Count is 0" [e1]')
    expect(after).toContain('button "Count is 5"')
    await site.getByRole('button').click()
    await expect(site.getByRole('button')).toHaveText('Count is 5')
  })

  test('the Solid template runs', async ({ page, latch, host }) => {
    await offlineWith('Vite with Solid', { page, latch, host })
    const { site, open } = previewIn(page)
    await open()
    await site.getByRole('button').click()
    await expect(site.getByRole('button')).toHaveText('Count is 1')
    await expect.poll(() => site.locator('img').evaluate((it) => it.naturalWidth)).toBeGreaterThan(0)
  })
})

test('the agent fills in a React form, and is told of errors and of bad targets', async ({
  page,
  latch,
  model,
}) => {
  await latch.start({
    ...templateFiles('react'),
    'src/App.tsx': `import { useState } from 'react'
      export function App() {
        const [text, setText] = useState('')
        const [size, setSize] = useState('Small')
        const [items, setItems] = useState([])
        return <form onSubmit={(event) => { event.preventDefault(); setItems([...items, size + ' ' + text]) }}>
          <label>Item <input value={text} onChange={(event) => setText(event.target.value)} /></label>
          <select aria-label="Size" value={size} onChange={(event) => setSize(event.target.value)}>
            <option>Small</option><option>Large</option>
          </select>
          <ul>{items.map((item) => <li key={item}>{item}</li>)}</ul>
          <p hidden>Unseen</p>
          <button type="button" onClick={() => confirm('Sure?') && items.missing.length}>Clear</button>
        </form>
      }`,
  })
  await latch.chooseMode('Agent')
  await latch.chat(
    'Try it',
    call('preview', { action: 'type', target: 'Size', text: 'Large' }),
    call('preview', { action: 'type', target: 'e1', text: 'tea\n' }),
    call('preview', { action: 'click', target: 'Clear' }),
    call('preview', { action: 'click', target: 'Nowhere' }),
    call('preview_console'),
    'Done.',
  )
  const [, typed, clicked, missed, logged] = model.results()
  expect(typed).toContain('textbox "Item" [e1, value="tea"]')
  expect(typed).toContain('text: Large tea')
  expect(typed).not.toContain('Unseen')
  expect(clicked).toMatch(/Sure\?[^]*\[uncaught\] TypeError.*\n.*src\/App\.tsx:13/)
  expect(missed).toMatch(/Nothing on the page matches "Nowhere"[^]*button "Clear"/)
  expect(logged).toContain('TypeError')
  await expect(previewIn(page).frames).toHaveCount(0)
})

test('in Assess the page shows the throw-away copy, and the user’s preview does not', async ({
  page,
  latch,
  model,
}) => {
  await latch.start({ 'index.html': '<h1>Stored</h1>' })
  const { site, open } = previewIn(page)
  await open()
  await latch.chooseMode('Assess')
  await latch.chat(
    'Try',
    call('shell', { command: 'echo "<h1>Scratch</h1>" > index.html' }),
    snapshot,
    'Done.',
  )
  expect(model.results()[1]).toContain('heading "Scratch"')
  await expect(site.getByRole('heading')).toHaveText('Stored')
})

test('Ask reads the console but cannot drive or start the page', async ({ page, latch, model }) => {
  await latch.start({ 'index.html': '<h1>Hi</h1><script>console.warn("low fuel")</script>' })
  await latch.chooseMode('Ask')
  await latch.chat('Why?', call('preview_console'), snapshot, 'Open it.')
  expect(model.toolNames()).not.toContain('preview')
  expect(model.results()[0]).toContain('not running')
  expect(model.results()[1]).not.toContain('Hi')

  const preview = previewIn(page)
  await preview.open()
  await expect(await preview.console()).toContainText('low fuel')
  await latch.chat('Now?', call('preview_console'), 'Fuel.')
  expect(model.results().at(-1)).toBe('[warn] low fuel')
})

test('a secret reaches the agent through neither its own preview nor the console of the user’s', async ({
  page,
  latch,
  model,
}) => {
  await latch.start({
    '.env': 'VITE_KEY=swordfish',
    'index.html':
      '<script type="module">console.log(document.title = `key ${import.meta.env.VITE_KEY}`)</script>',
  })
  const preview = previewIn(page)
  await preview.open()
  await expect(await preview.console()).toContainText('key swordfish')
  await latch.chooseMode('Agent')
  await latch.chat('Look', call('preview_console'), snapshot, 'Done.')
  expect(model.results()[0]).toContain('withheld')
  expect(model.results()[1]).toContain('key undefined')
  expect(JSON.stringify(model.requests)).not.toContain('swordfish')
})

test('a loop that no guard covers ends the call, or ends with Stop, and the next page runs', async ({
  page,
  latch,
  model,
}) => {
  await latch.start({ 'index.html': `<button onclick="eval('for(;;);')">Spin</button>` })
  const spin = call('preview', { action: 'click', target: 'Spin' })
  await latch.chooseMode('Agent')
  await latch.chat('Try', spin, snapshot, 'It hangs.')
  expect(model.results()[0]).toContain('stopped answering')
  expect(model.results()[1]).toContain('button "Spin"')

  model.says(snapshot, spin)
  await latch.turn(async () => {
    await latch.send('Again')
    await expect.poll(() => model.requests.length).toBe(5)
    await latch.button('Stop').click()
  })
  await expect(previewIn(page).frames).toHaveCount(0)
})
