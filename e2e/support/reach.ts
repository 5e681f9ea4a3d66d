import { expect, test as base } from './latch'

export const test = base.extend({
  /** Closes the servers that it is given when the test ends. */
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  serve: async ({}, use) => {
    const servers = []
    await use(async (starting) => servers[servers.push(await starting) - 1])
    await Promise.all(servers.map((server) => server.close()))
  },

  /** Does something in a section of Settings, and closes it. */
  inSettings: ({ page, latch }, use) =>
    use(async (section, act) => {
      await latch.button('Settings').click()
      const dialog = page.getByRole('dialog', { name: 'Settings' })
      await dialog.getByRole('navigation').getByRole('button', { name: section, exact: true }).click()
      await act(dialog)
      await dialog.getByRole('button', { name: 'Close', exact: true }).click()
    }),

  /** A turn with one approval, which must show `shown` and is answered with the button `answer`. */
  answering: ({ page, latch, model }, use) =>
    use(async (answer, shown, ...replies) => {
      model.says(...replies, 'Done.')
      await latch.turn(async () => {
        await latch.send('Go.')
        await expect(page.getByRole('group', { name: 'Approval' })).toContainText(shown)
        await latch.button(answer).click()
      })
    }),
})

export { call, expect } from './latch'
