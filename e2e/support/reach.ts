import { expect, test as base } from './latch'
import { inSettings } from './settings'

export const test = base.extend({
  /** Closes the servers that it is given when the test ends. */
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  serve: async ({}, use) => {
    const servers = []
    await use(async (starting) => servers[servers.push(await starting) - 1])
    await Promise.all(servers.map((server) => server.close()))
  },

  inSettings: ({ page }, use) => use((section, change) => inSettings(page, section, change)),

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
