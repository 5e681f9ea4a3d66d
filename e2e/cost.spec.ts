import { call, expect } from './support/latch'
import { test } from './support/providers'

const usage = (input, output, cached = 0) => ({
  prompt_tokens: input,
  completion_tokens: output,
  prompt_tokens_details: { cached_tokens: cached },
})
const PRICES = { 'Input price': 10, 'Output price': 100, 'Cache read price': 1 }
const row = (form, name) => form.dialog.getByRole('row', { name }).getByRole('cell')

test('tokens, cache hits and money add up by turn, chat, project and model', async ({
  page,
  latch,
  form,
  model,
}) => {
  await latch.start({ 'a.txt': 'a' })
  await latch.chat('First?', { text: 'One.', usage: usage(1000, 100) })
  await expect(latch.conversation).toContainText('1.1k tokens · cost unknown')

  await latch.button('New chat').click()
  await form.use({ url: model.url, name: 'priced', 'Context window': 100_000, ...PRICES })
  await latch.chat(
    'Second?',
    { ...call('read_file', { path: 'a.txt' }), usage: usage(20_000, 1000) },
    { text: 'Two.', usage: usage(30_000, 1000, 20_000) },
  )
  await expect(latch.conversation).toContainText('52k tokens · 40% cached · $0.52')

  await page.reload()
  await page.getByRole('button', { name: 'Context: 31k / 100k · $0.52' }).click()
  await expect(row(form, 'This chat')).toHaveText(['50k', '20k', '2k', '$0.52'])
  await expect(row(form, 'This project')).toHaveText(['51k', '20k', '2.1k', '$0.52 + unknown'])
  await expect(row(form, 'scripted (Custom)')).toHaveText(['1k', '0', '100', 'cost unknown'])
  await expect(row(form, 'Second?').last()).toHaveText('$0.52')
})

test('a listed model gets its price and its window from the table', async ({ page, latch, form, model }) => {
  await latch.start({ 'a.txt': 'a' })
  await form.use({ provider: 'Groq', url: model.url, name: 'openai/gpt-oss-120b' })
  await latch.chat('Hello?', { text: 'Hello.', usage: usage(100_000, 10_000) })
  // $0.33 in and $0.71 out for a million tokens.
  await expect(page.getByRole('button', { name: 'Context: 110k / 131k · $0.0401' })).toBeVisible()
})

test('the spending cap stops a turn', async ({ page, latch, form, model }) => {
  await latch.start({ 'a.txt': 'a', 'b.txt': 'b' })
  await form.use({ url: model.url, ...PRICES })
  await form.open()
  await form.dialog.getByText('Usage and cost').click()
  await form.field('Spending cap for a turn').pressSequentially('0.05')
  await page.keyboard.press('Escape')
  const step = (path) => ({ ...call('read_file', { path }), usage: usage(3000, 0) })
  await latch.chat('What is there?', step('a.txt'), step('b.txt'), 'Never sent.')

  expect(model.requests).toHaveLength(2)
  await expect(latch.conversation).toContainText('spending cap')
})

test('a plan shows about what it will cost to send', async ({ latch, form, model }) => {
  await latch.start({ 'a.txt': 'a' })
  await form.use({ url: model.url, ...PRICES })
  await latch.chooseMode('Plan')
  const steps = [{ title: 'Edit', detail: 'Change it. '.repeat(300), files: ['a.txt'] }]
  await latch.chat('Plan it', call('propose_plan', { title: 'A plan', summary: 'Short.', steps }))
  const quote = await latch.conversation.getByText(/tokens to send/).textContent()
  const [, thousands, dollars] = /About ([\d.]+)k tokens to send · \$([\d.]+)/.exec(quote).map(Number)
  expect(dollars).toBeCloseTo(thousands / 100, 3)

  model.says('Built.')
  await latch.turn(() => latch.button('Build this plan').click())
  const { messages, tools } = model.requests[1]
  const charactersPerToken = JSON.stringify([messages, tools]).length / (thousands * 1000)
  expect(charactersPerToken).toBeGreaterThan(3.5)
  expect(charactersPerToken).toBeLessThan(4.5)
})
