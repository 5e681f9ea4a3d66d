import { expect, test } from './support/latch'

test.beforeEach(async ({ page, latch }) => {
  await page.goto('./')
  await latch.button('Take the tour').click()
  await expect(page.getByText('The replies are a script, not a model.')).toBeVisible()
})

async function askPlanAndBuild(latch) {
  for (const step of ['Ask a question', 'Plan a fix', 'Build this plan'])
    await latch.turn(() => latch.button(step).click())
}

test('the tour asks, plans, builds and assesses with no model, and its calls run for real', async ({
  latch,
}) => {
  await askPlanAndBuild(latch)
  await expect(latch.conversation).toContainText('Scripted: Both steps are done, and the tests pass.')
  expect((await latch.exportedText())['src/allocate.ts']).toContain('Number.isInteger(amount)')
  await latch.turn(() => latch.button('Assess this build').click())
  await expect(latch.conversation).toContainText('npm test passes on a copy')
  await expect(latch.button('Finish')).toBeVisible()
})

test("the tour's verdict follows the tests", async ({ latch, page }) => {
  await askPlanAndBuild(latch)
  await latch.conversation.getByText('src/allocate.ts:15').click()
  await page.locator('.cm-content').fill('export const allocate = () => []')
  await latch.turn(() => latch.button('Assess it').click())
  await expect(latch.conversation).toContainText('The tests do not pass')
})

test('the tour never answers free text', async ({ latch, page }) => {
  await latch.message.fill('What else can you do?')
  await latch.message.press('Enter')
  await expect(page.getByText('Choose a model in Settings first.')).toBeVisible()
  await expect(latch.message).toHaveValue('What else can you do?')
  await expect(latch.conversation).not.toContainText('Scripted')
})
