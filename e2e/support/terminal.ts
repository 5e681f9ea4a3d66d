import { call, expect } from './latch'

/** Opens the Terminal tab, and works it from the keyboard. */
export async function openTerminal(page) {
  await page.getByRole('tab', { name: 'Terminal' }).click()
  const view = page.locator('.xterm:visible')
  const screen = async () =>
    (await view.locator('.xterm-rows > div').allTextContents())
      .map((row) => row.replaceAll('\u00a0', ' ').trimEnd())
      .join('\n')
      .trimEnd()
  const shows = (pattern) => expect.poll(screen, { intervals: [50], timeout: 60_000 }).toMatch(pattern)
  await shows(/\$$/)

  async function start(command) {
    await view.getByRole('textbox').focus()
    await page.keyboard.press('Control+l')
    await shows(/^\S+ \$$/)
    await page.keyboard.insertText(command)
    await shows(/\$ \S/)
    const commandRows = (await screen()).split('\n').length
    await page.keyboard.press('Enter')
    return commandRows
  }

  /** What the command printed, once the prompt is back. */
  async function run(command) {
    const commandRows = await start(command)
    await shows(/\n\S+ \$$/)
    return (await screen()).split('\n').slice(commandRows, -1).join('\n')
  }

  return { view, screen, shows, start, run }
}

/** Has the agent run these commands in one turn, and returns what it was told of each. */
export async function agentRuns({ latch, model }, ...commands) {
  await latch.chat('Run these.', ...commands.map((command) => call('shell', { command })), 'Done.')
  return model.results().slice(-commands.length)
}

/** Starts a turn whose first command needs Node, and agrees to WebContainer when asked. */
export async function agreeToWebContainer({ latch, model }) {
  model.says(call('shell', { command: 'node -e 0' }), 'Done.')
  await latch.turn(async () => {
    await latch.send('Try Node.')
    await expect(latch.conversation).toContainText('open network')
    await latch.button('Allow').click()
  })
}
