import { call, expect, test } from './support/latch'

const FILES = { 'a.txt': 'one\n' }
const LABELS = ['Auto', 'Ask', 'Plan', 'Prepare', 'Build', 'Agent', 'Assess']
const write = call('write_file', { path: 'b.txt', content: 'two\n' })

test.beforeEach(({ latch }) => latch.start(FILES))

test('the dropdown locks the read-only modes, and counts the tools that each one sends', async ({
  page,
  latch,
  model,
}) => {
  await latch.chat('why?', 'Because.')
  await latch.mode.click()
  const options = page.getByRole('listbox').getByRole('option')
  await expect(options).toHaveText(LABELS.map((label) => new RegExp(`^${label}`)))
  await expect(options.filter({ has: page.getByLabel('read-only') })).toHaveText([/^Ask/, /^Plan/, /^Assess/])
  await expect(options.nth(1)).toContainText(`${model.toolNames().length} tools`)
})

test('the dropdown works from the keyboard, and Ctrl with a period cycles', async ({ page, latch }) => {
  await latch.mode.focus()
  for (const key of ['Enter', 'ArrowUp', 'Enter']) await page.keyboard.press(key)
  await expect(latch.mode).toHaveText('Assess')
  await expect(latch.mode).toBeFocused()
  for (const label of LABELS) {
    await page.keyboard.press('ControlOrMeta+.')
    await expect(latch.mode).toHaveText(label)
  }
})

test('Auto shows its guess while the user types, and sends the message there', async ({ latch, model }) => {
  for (const [text, label, tool] of [
    ['why does login fail', 'Ask', undefined],
    ['how would you approach this? make a plan', 'Plan', 'propose_plan'],
    ['can you fix the login?', 'Build', 'write_file'],
  ]) {
    await latch.message.fill(text)
    await expect(latch.mode).toHaveText(`Auto · ${label}`)
    await latch.chat(text, 'Fine.')
    expect(model.toolNames().find((name) => ['propose_plan', 'write_file'].includes(name))).toBe(tool)
    await expect(latch.conversation).toContainText(`Auto · ${label}`)
    await expect(latch.mode).toHaveText('Auto')
  }
})

test('picking Build ends the guessing, holds across chats, and is cleared by a reload', async ({
  page,
  latch,
  model,
}) => {
  await latch.chooseMode('Build')
  await expect(latch.conversation).toContainText('Switched from Auto to Build')
  await latch.button('New chat').click()
  await latch.chat('why does login fail', 'Because.')
  expect(model.toolNames()).toContain('write_file')
  await expect(latch.mode).toHaveText('Build')
  await page.reload()
  await expect(latch.conversation).toContainText('Because.')
  await expect(latch.mode).toHaveText('Auto')
})

test('slash commands switch the mode without a word to the model', async ({ latch, model }) => {
  for (const [command, label] of [
    ['/prepare', 'Prepare'],
    ['/act', 'Build'],
    ['/auto', 'Auto'],
    ['/execute', 'Build'],
    ['/mode Agent', 'Agent'],
    ['/ask', 'Ask'],
    ['/PLAN', 'Plan'],
    ['/assess', 'Assess'],
    ['/normal', 'Agent'],
    ['/build', 'Build'],
  ]) {
    await latch.message.fill(command)
    await latch.message.press('Enter')
    await expect(latch.mode).toHaveText(label)
    await expect(latch.message).toHaveValue('')
  }
  expect(model.requests).toEqual([])
})

test('a command completes, and the text after it is sent in its mode', async ({ latch, model }) => {
  await latch.message.pressSequentially('/pl')
  await latch.message.press('Tab')
  await latch.message.pressSequentially('add a login')
  await latch.turn(() => latch.message.press('Enter'))
  expect(model.toolNames()).toContain('propose_plan')
})

test('a mistyped command is not sent, and a path is', async ({ page, latch, model }) => {
  await latch.send('/plna delete everything')
  await expect(page.getByRole('alert')).toContainText('There is no /plna command')
  await expect(latch.message).toHaveValue('/plna delete everything')
  expect(model.requests).toEqual([])
  await latch.chat('/api/users is slow', 'Noted.')
  expect(model.requests).toHaveLength(1)
})

test('/yolo skips approvals and shows a badge, which turns it off', async ({ latch, model }) => {
  await latch.send('/yolo')
  await latch.chat('add a file', write, 'Done.')
  await expect(latch.conversation).toContainText('1 file changed')
  await latch.button('yolo').click()
  model.says(call('delete_file', { path: 'b.txt' }))
  await latch.send('remove it')
  await expect(latch.button('Allow')).toBeVisible()
})

test('neither a reply nor an answer to a question changes the mode', async ({ page, latch, model }) => {
  await latch.chooseMode('Ask')
  const question = call('ask_user', { question: 'Shall I switch?', options: ['/agent', 'No'] })
  model.says(question, question, write, '/agent')
  await latch.turn(async () => {
    await latch.send('what now?')
    await latch.button('/agent').click()
    await expect.poll(() => model.requests.length).toBe(2)
    await page.getByLabel('Your answer').fill('/build')
    await latch.button('Answer').click()
  })
  expect(model.results().slice(0, 2)).toEqual([
    expect.stringContaining('/agent'),
    expect.stringContaining('/build'),
  ])
  await expect(latch.mode).toHaveText('Ask')
  await expect(latch.conversation).toContainText(/Refused.*0 files changed/s)
})

test('a switch to Ask in mid-turn withdraws the approval that was waiting', async ({ latch, model }) => {
  await latch.chooseMode('Build')
  model.says(write, 'I cannot.')
  await latch.turn(async () => {
    await latch.send('add a file')
    await expect(latch.button('Allow')).toBeVisible()
    await latch.send('/ask')
  })
  await expect(latch.button('Allow')).toBeHidden()
  expect(await latch.exportedText()).toEqual(FILES)
})

test('a quick answer is one call with no tools', async ({ page, latch, model }) => {
  await latch.chooseMode('Ask')
  await page.getByRole('switch', { name: 'Quick answer' }).check()
  await latch.chat('what is in a.txt?', 'One.')
  expect(model.requests).toHaveLength(1)
  expect(model.toolNames()).toEqual([])
})

test('the choice is on screen, and cycles, while the chat is not', async ({ page, latch }) => {
  await page.setViewportSize({ width: 390, height: 844 })
  await page.getByRole('navigation').getByText('Editor').click()
  await expect(latch.mode).toBeHidden()
  await page.keyboard.press('ControlOrMeta+.')
  await expect(page.getByTitle('The chosen mode')).toHaveText('Ask')
  await expect(page.getByTitle('The chosen mode')).toBeInViewport()
})
