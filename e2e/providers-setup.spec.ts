import { createHash } from 'node:crypto'
import { serveApp } from '../src/cli/serve'
import { sendJson } from './support/cors'
import { call, expect } from './support/latch'
import { modelForm, relayTo, test } from './support/providers'
import { listen } from './support/server'
import { zipOf } from './support/zip'

const WORKS = call('report_status', { works: true })

test('with no model, the chat guides to one, and the list of hosts follows', async ({
  page,
  latch,
  form,
  model,
  strictServer,
}) => {
  const ollama = await strictServer(relayTo(model.url))
  await page.goto('./')
  await latch.importZip(zipOf({ 'a.txt': 'a' }))
  await latch.button('Use a local server').click()
  await expect(form.field('Base URL')).toHaveValue('http://localhost:11434/v1')
  await form.field('Base URL').fill(`${ollama.url}/chat/completions`)
  await form.field('Model').focus()
  await expect(form.dialog.locator('datalist option')).toHaveAttribute('value', 'scripted')
  await form.field('Model').fill('scripted')
  await form.save()

  await expect(latch.button('Use a local server')).toBeHidden()
  await latch.chat('Hello?', 'Hello.')
  await expect(latch.conversation).toContainText('Hello.')
  await form.open()
  await form.dialog.getByText('Contacted hosts').click()
  await expect(form.dialog.locator('tbody td:first-child')).toHaveText([new URL(ollama.url).origin])
})

test('a contacted host is listed with all that it was contacted for', async ({ latch, form }) => {
  await latch.start({ 'a.txt': '' })
  await form.open()
  await latch.button('Test connection').click()
  await form.dialog.getByText('Contacted hosts').click()
  await expect(form.dialog.locator('tbody')).toContainText('Connection test')
  await latch.button('Close').click()
  await latch.chat('Hello?', 'Hello.')
  await form.open()
  await form.dialog.getByText('Contacted hosts').click()
  await expect(form.dialog.locator('tbody')).toContainText(/Connection test.*, Model/)
})

test('Test connection tells each trouble apart, and gives its fix', async ({
  page,
  form,
  model,
  host,
  strictServer,
}) => {
  let window = 4096
  const ollama = await strictServer((request, response) =>
    request.url === '/api/ps'
      ? sendJson(response, 200, { models: [{ name: 'scripted', context_length: window }] })
      : relayTo(model.url)(request, response),
  )
  const verdict = async (expected, ...replies) => {
    model.says(...replies)
    await form.press('Test connection')
    await expect(form.dialog.locator('[role=alert], [role=status]').last()).toContainText(expected)
  }
  await page.goto('./')
  await form.open()
  await form.fill({ provider: 'Ollama', url: ollama.url })

  await verdict(/refused the API key.*Enter a valid one/, { status: 401, message: 'Unauthorized' })
  await verdict(/no model named scripted.*ollama pull scripted/, { status: 404, message: 'model not found' })
  await verdict(/does not call tools.*400.*quick answers/, {
    status: 400,
    message: 'it does not support tools',
  })
  await verdict(/does not call tools.*it wrote text/, 'All is well!')
  await verdict(/too small \(4,096 tokens.*OLLAMA_CONTEXT_LENGTH/, WORKS)
  window = 32_768
  await verdict(/It works, and calls tools.*32,768/, WORKS)

  const closed = await strictServer((_, response) => response.end(), { origin: 'null' })
  await form.field('Base URL').fill(closed.url)
  await verdict(`does not allow ${host.url}. Restart Ollama with OLLAMA_ORIGINS=${host.url}`)
  await closed.close()
  await verdict(/not running.*ollama serve/)
})

test("Test connection names the browser's local-network permission", async ({
  playwright,
  launchOptions,
  host,
  model,
}) => {
  // The app's own server poses as a public site, under a name that this browser maps to loopback.
  const { port } = new URL(host.url)
  const origin = `http://latch.test:${port}`
  const args = [
    ...launchOptions.args.map((it) => it.replace('MAP *', 'MAP latch.test 127.0.0.1, MAP *')),
    `--ip-address-space-overrides=127.0.0.1:${port}=public`,
    `--unsafely-treat-insecure-origin-as-secure=${origin}`,
  ]
  const browser = await playwright.chromium.launch({ ...launchOptions, args })
  try {
    const context = await browser.newContext({ serviceWorkers: 'block' })
    // Granting nothing denies everything.
    await context.grantPermissions([], { origin })
    const page = await context.newPage()
    await page.goto(origin)
    const form = modelForm(page)
    await form.open()
    await form.fill({ url: model.url })
    await form.press('Test connection')
    await expect(form.dialog.getByRole('alert')).toContainText(/browser does not let.*site settings/)
    expect(model.requests).toEqual([])
  } finally {
    await browser.close()
  }
})

test('a key stays with its origin when the Base URL changes', async ({
  latch,
  form,
  model,
  strictServer,
}) => {
  const other = await strictServer(relayTo(model.url))
  await latch.start({ 'a.txt': 'a' })
  await form.open()
  await form.field('Base URL').fill(`${model.url}/other-path`)
  await expect(form.field('API key')).toHaveValue('test-key')
  await form.field('API key').fill('just-typed')
  await form.field('Base URL').fill(other.url)
  await expect(form.field('API key')).toHaveValue('')
  await form.save()
  await latch.chat('Hello?', 'Hello.')

  await expect(latch.conversation).toContainText('Hello.')
  expect(other.seen.filter(({ headers }) => headers.authorization)).toEqual([])
})

test('the form says what is wrong, and saves nothing until it is right', async ({ page, form, model }) => {
  await page.goto('./')
  await form.open()
  await form.press('Save')
  await expect(form.dialog.getByRole('alert')).toContainText(['OpenAI needs a key', 'Choose a model'])
  await form.fill({ url: 'localhost:11434', 'Input price': 1 })
  await form.press('Save')
  await expect(form.dialog.getByRole('alert')).toContainText(['starts with http', 'both input and output'])
  await form.field('Base URL').fill(model.url)
  await form.field('API key').fill('sk-…')
  await expect(form.dialog.getByRole('alert').first()).toContainText('Paste it again')
  await expect(form.dialog.getByText('Your models')).toBeHidden()
})

test("one model's price does not pass to another, but a price that was just typed outlasts a new name", async ({
  page,
  form,
  model,
}) => {
  await page.goto('./')
  await form.use({ url: model.url, name: 'dear', 'Input price': 10, 'Output price': 50 })
  await form.open()
  await form.dialog.getByText('Limits and price', { exact: true }).click()
  await expect(form.field('Input price')).toHaveValue('10')
  await form.field('Model').fill('chaep')
  await expect(form.field('Input price')).toHaveValue('')
  await form.field('Input price').pressSequentially('0.05')
  await form.field('Model').fill('cheap')
  await expect(form.field('Input price')).toHaveValue('0.05')
})

test('under a sub-path, a key outlasts a reload only if the user opts in', async ({ page, form, model }) => {
  const app = serveApp('dist/app')
  const shared = await listen((request, response) => {
    request.url = request.url.replace('/latch', '')
    app(request, response)
  })
  await page.goto(`${shared.url}/latch/`)
  await form.use({ url: model.url })
  await page.reload()
  await form.open()
  await expect(form.field('Model')).toHaveValue('scripted')
  await expect(form.field('API key')).toHaveValue('')

  await form.field('Remember keys on this device').check()
  await form.field('API key').fill('kept')
  await form.save()
  await page.reload()
  await form.open()
  await expect(form.field('API key')).toHaveValue('kept')
  await shared.close()
})

test('signing in with OpenRouter returns to the project with a key', async ({
  page,
  latch,
  form,
  model,
  strictServer,
}) => {
  let challenge
  const openRouter = await strictServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, openRouter.url)
    if (pathname === '/auth') {
      challenge = searchParams.get('code_challenge')
      return response.writeHead(302, { Location: `${searchParams.get('callback_url')}?code=granted` }).end()
    }
    if (pathname !== '/v1/auth/keys') return relayTo(model.url)(request, response)
    const { code, code_verifier } = request.body
    const isProven =
      code === 'granted' && createHash('sha256').update(code_verifier).digest('base64url') === challenge
    sendJson(response, isProven ? 200 : 403, { key: 'sk-or-issued' })
  })
  await page.goto('./')
  await latch.importZip(zipOf({ 'a.txt': 'a' }))
  await latch.button('Use OpenRouter').click()
  await form.field('Base URL').fill(openRouter.url)
  await form.press('Sign in with OpenRouter')

  await expect(form.field('API key')).toHaveValue('sk-or-issued')
  expect(page.url()).not.toContain('granted')
  await form.field('Model').fill('scripted')
  await form.save()
  await latch.chat('Hello?', 'Hello.')
  expect(openRouter.seen.at(-1).headers.authorization).toBe('Bearer sk-or-issued')
})
