import { readFile } from 'node:fs/promises'
import { call, expect, test } from './support/latch'
import { listen } from './support/server'
import { zipOf } from './support/zip'

const FILES = {
  'src/greet.ts': 'export const hello = 1\nexport const bye = 2\n',
  'docs/read me.md': '# Notes\n',
}
const write = (path, content = 'text\n') => call('write_file', { path, content })
const lastUserText = (model) =>
  JSON.stringify(model.requests.at(-1).messages.findLast(({ role }) => role === 'user').content)

async function downloaded(page, act) {
  const download = page.waitForEvent('download')
  await act()
  return readFile(await (await download).path(), 'utf8')
}

test('a message that cannot be sent stays in the box, with the reason', async ({ page, latch }) => {
  await page.goto('./')
  await latch.importZip(zipOf(FILES))
  await latch.send('hello there')
  await expect(page.getByRole('alert')).toContainText('model')
  await expect(latch.message).toHaveValue('hello there')
})

test.describe('with a model', () => {
  test.beforeEach(({ latch }) => latch.start(FILES))

  test('a reply shows as Markdown, with highlighted code and links to files that exist', async ({
    page,
    context,
    latch,
  }) => {
    await context.grantPermissions(['clipboard-read', 'clipboard-write'])
    await latch.chat(
      'where is bye?',
      '## Found\n\nSee `src/greet.ts:2`, not src/gone.ts:1. A &amp; **B**\n\n| k |\n|-|\n| v |\n\n```ts\nconst a = 1\n```',
    )
    await expect(latch.conversation.getByRole('heading', { name: 'Found' })).toBeVisible()
    await expect(latch.conversation.getByRole('cell', { name: 'v' })).toBeVisible()
    await expect(latch.conversation).toContainText('A & B')
    await expect(latch.conversation.locator('.syntax-keyword')).toHaveText('const')
    await latch.button('Copy code').click()
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('const a = 1')

    await expect(latch.conversation.getByRole('link')).toHaveText(['src/greet.ts:2'])
    await latch.conversation.getByRole('link').click()
    await expect(page.locator('.cm-activeLine')).toHaveText('export const bye = 2')
  })

  test('HTML in a reply stays text, only web and mail links are links, and no image loads', async ({
    latch,
  }) => {
    const requested = []
    const site = await listen((request, response) => response.end(String(requested.push(request.url))))
    const html = `<img src="${site.url}/a.png"> <b>bold</b>`
    await latch.chat(
      'what is this?',
      `${html}\n\n![pic](${site.url}/b.png) [script](javascript:void(0)) [mail](mailto:a@example.com)`,
    )
    await expect(latch.conversation).toContainText(html)
    await expect(latch.conversation.locator('img, b')).toHaveCount(0)
    await expect(latch.conversation.getByRole('link', { name: 'script' })).toHaveCount(0)
    await expect(latch.conversation.getByRole('link', { name: 'mail' })).toHaveAttribute(
      'rel',
      'noopener noreferrer',
    )
    expect(requested).toEqual([])
    await site.close()
  })

  test('a reply that is nested too deep to lex is shown as it was written', async ({ latch }) => {
    await latch.chat('how deep?', `${'>'.repeat(20_000)} this deep`)
    await expect(latch.conversation).toContainText('> this deep')
  })

  test('a reply looks the same while it streams as when it is whole', async ({ latch, model }) => {
    const text =
      '# Title\n\n1. one `a`\n2. two\n   - inner\n\n| k | v |\n|-|-|\n| a | **b** |\n\n```\ncode\n```\n\nThe end.'
    const shape = () => latch.conversation.locator('h3').evaluate((title) => title.parentElement.innerHTML)
    model.says({ pieces: text.match(/[^]{1,3}/g), pauseMs: 20, hang: true })
    await latch.send('why?')
    await expect(latch.conversation).toContainText('The end.')
    const streamed = await shape()
    await latch.turn(() => latch.button('Stop').click())
    expect(await shape()).toBe(streamed)
  })

  test('a stream builds a finished paragraph or list item only once', async ({ latch, model }) => {
    const built = await latch.conversation.evaluateHandle((log) => {
      const nodes = new Set()
      const collect = () => log.querySelectorAll('p, li').forEach((node) => nodes.add(node))
      new MutationObserver(collect).observe(log, { childList: true, subtree: true })
      return nodes
    })
    const pieces = ['First.\n\n- one\n- two', '\n- three', '\n- four', '\n\nThe end.']
    model.says({ pieces, pauseMs: 100, hang: true })
    await latch.send('why?')
    await expect(latch.conversation).toContainText('The end.')
    const texts = await built.evaluate((nodes) => Array.from(nodes, (node) => node.textContent))
    expect(texts.filter((text) => text === 'First.' || text === 'one')).toEqual(['First.', 'one'])
  })

  test('Stop is there only during a turn, and keeps what has streamed', async ({ latch, model }) => {
    await expect(latch.button('Stop')).toBeHidden()
    model.says({ pieces: ['Half a ', '**thought**'], hang: true })
    await latch.send('why?')
    await expect(latch.conversation).toContainText('Half a thought')
    await latch.turn(() => latch.button('Stop').click())
    await expect(latch.conversation).toContainText(/Half a thought.*Stopped.*0 files changed/)
  })

  test('the log follows its end until the user scrolls up', async ({ page, latch, model }) => {
    const paragraphs = (word) => Array.from({ length: 60 }, (_, index) => `${word} ${index}.\n\n`)
    let resolve
    const scrolled = new Promise((done) => (resolve = done))
    await latch.chat('why?', { pieces: paragraphs('Early') })
    await expect(latch.conversation.getByText('Early 59.')).toBeInViewport()
    model.says(() => scrolled.then(() => ({ pieces: paragraphs('Late') })))
    await latch.turn(async () => {
      await latch.send('and then?')
      await expect.poll(() => model.requests.length).toBe(2)
      await latch.conversation.getByText('Early 10.').scrollIntoViewIfNeeded()
      await expect(latch.button('Latest')).toBeVisible()
      resolve()
    })
    await expect(latch.conversation.getByText('Early 10.')).toBeInViewport()
    await latch.button('Latest').click()
    await expect(page.getByText('Late 59.')).toBeInViewport()
  })

  test('a change waits with its diff, lands on Allow, and Undo turn takes it back', async ({
    page,
    latch,
    model,
  }) => {
    await latch.chooseMode('Build')
    model.says(write('new.txt', 'fresh line\n'), 'Done.')
    await latch.turn(async () => {
      await latch.send('add a file')
      await expect(page.getByRole('group', { name: 'Approval' })).toContainText('fresh line')
      await latch.button('Allow').click()
    })
    const receipt = page.locator('[data-turn-end]')
    await expect(receipt).toContainText('1 file changed')
    await receipt.getByText('new.txt').click()
    await expect(receipt.getByRole('group', { name: 'Diff of new.txt' })).toContainText('fresh line')
    await latch.button('Undo turn').click()
    await expect(receipt).toContainText('Undone')
    expect(await latch.exportedText()).toEqual(FILES)
  })

  test('the model reads the reason for a denial', async ({ page, latch, model }) => {
    model.says(write('new.txt'), 'Understood.')
    await latch.turn(async () => {
      await latch.send('add a file')
      await page.getByLabel('Reason').fill('wrong folder')
      await latch.button('Deny').click()
    })
    expect(model.results()[0]).toContain('wrong folder')
    await expect(latch.conversation).toContainText(/Denied.*0 files changed/s)
  })

  test('a yes for the turn ends with it, and a yes for the chat does not', async ({ latch, model }) => {
    for (const [answer, name] of [
      ['Yes for this turn', 'a'],
      ['Yes for this chat', 'b'],
    ]) {
      model.says(write(`${name}1.txt`), write(`${name}2.txt`), 'Done.')
      await latch.turn(async () => {
        await latch.send('add files')
        await latch.button(answer).click()
      })
    }
    await latch.chat('add one more', write('c.txt'), 'Done.')
    expect(Object.keys(await latch.exported())).toHaveLength(7)
  })

  test('the second click of a double click does not answer the next approval', async ({
    page,
    latch,
    model,
  }) => {
    model.says(write('a.txt'), write('b.txt'), 'Done.')
    await latch.turn(async () => {
      await latch.send('add files')
      await latch.button('Allow').click()
      await expect(page.getByRole('group', { name: 'Approval' })).toContainText('b.txt')
      await latch.button('Allow').dispatchEvent('click', { detail: 2 })
      await latch.button('Deny').click()
    })
    expect(await latch.exportedText()).toEqual({ ...FILES, 'a.txt': 'text\n' })
  })

  test('an undo that would lose later edits names the files, and overwrites only when told to', async ({
    page,
    latch,
  }) => {
    await latch.chooseMode('Agent')
    await latch.chat('first', write('a.txt', 'one\n'), 'Done.')
    await latch.chat('second', write('a.txt', 'two\n'), 'Done.')
    await latch.button('Undo turn').first().click()
    await expect(page.getByRole('dialog')).toContainText('a.txt')
    await latch.button('Cancel').click()
    expect(await latch.exportedText()).toMatchObject({ 'a.txt': 'two\n' })
    await latch.button('Undo turn').first().click()
    await latch.button('Overwrite').click()
    await expect(latch.conversation).toContainText('Undone')
    expect(await latch.exportedText()).toEqual(FILES)
  })

  test('a diff that Ask suggests is applied by the user, or refused with the cause', async ({
    page,
    latch,
  }) => {
    const diff =
      '```diff\n--- a/src/greet.ts\n+++ b/src/greet.ts\n@@ -1 +1 @@\n-export const hello = 1\n+export const hello = 3\n```'
    await latch.chat('how do I change hello?', `${diff}\n\nOnce more:\n\n${diff}`)
    await latch.button('Apply').first().click()
    await expect(latch.button('Applied')).toBeVisible()
    await latch.button('Apply').click()
    await expect(page.getByRole('alert')).toContainText('src/greet.ts does not hold the lines')
    expect((await latch.exportedText())['src/greet.ts']).toBe(
      'export const hello = 3\nexport const bye = 2\n',
    )
    await expect(latch.conversation).toContainText('0 files changed')
  })

  test('a failed turn shows its error, and Retry sends the message again', async ({ latch, model }) => {
    await latch.chat('why is it so?', { status: 400, message: 'The model is on holiday.' })
    await expect(latch.conversation.getByRole('alert')).toContainText('on holiday')
    model.says('Because.')
    await latch.turn(() => latch.button('Retry').click())
    expect(lastUserText(model)).toContain('why is it so?')
    await expect(latch.button('Retry')).toBeHidden()
  })

  test('a busy provider shows a countdown to the next try', async ({ latch, model }) => {
    model.otherwise({ status: 429, message: 'Slow down.' })
    await latch.send('why?')
    await expect(latch.conversation).toContainText(/Trying again/)
    await latch.turn(() => latch.button('Stop').click())
  })

  test('a checklist ticks off while the turn runs', async ({ page, latch, model }) => {
    model.says(call('todo', { items: ['Read', 'Write'] }), call('todo', { done: [1] }), { hang: true })
    await latch.send('do the work')
    await expect(page.getByRole('group', { name: 'Progress' })).toContainText(/1 of 2 done.*Write/)
    await expect(latch.conversation.getByRole('img', { name: 'Done' })).toHaveCount(1)
  })

  test('a subagent’s work is folded until it is asked for', async ({ latch }) => {
    const task = call('task', { agent: 'architect', prompt: 'Find bye.' })
    await latch.chat('fix bye', task, call('grep', { pattern: 'bye = ' }), 'It is in greet.', 'Found it.')
    await expect(latch.conversation).not.toContainText('grep')
    await latch.conversation.getByText('What the architect subagent did').click()
    await expect(latch.conversation).toContainText(/grep.*1 match.*It is in greet/s)
  })

  test('/compact leaves a marker, and the messages stay on screen', async ({ latch, model }) => {
    await latch.chat('what came first?', 'The egg.')
    await latch.chat('what came later?', 'The hen.')
    model.otherwise('They spoke of eggs.')
    await latch.send('/compact')
    await expect(latch.conversation).toContainText(/The egg.*The hen.*compacted/s)
    await latch.conversation.getByText('What the model keeps').click()
    await expect(latch.conversation).toContainText('They spoke of eggs.')
  })

  test('a command is shown whole before it runs, and its output while it runs', async ({
    page,
    latch,
    model,
  }) => {
    const command = `node -e "console.log(6 * 7 + ' so far'); setInterval(() => {}, 1000)" # \u202E`
    model.says(call('shell', { command }))
    await latch.send('run it')
    await expect(page.getByRole('group', { name: 'Approval' })).toContainText(
      command.replace('\u202E', '\\u{202e}'),
    )
    await latch.button('Allow').click()
    await expect(latch.conversation).toContainText('42 so far', { timeout: 60_000 })
    await latch.turn(() => latch.button('Stop').click())
    await expect(latch.conversation).toContainText('Interrupted')
  })

  test('@ completes a path, and the file goes with the message', async ({ page, latch, model }) => {
    await latch.message.pressSequentially('what is in @readme')
    await expect(page.getByRole('option', { name: 'docs/read me.md' })).toBeVisible()
    await latch.message.press('Enter')
    await expect(latch.message).toHaveValue('what is in @"docs/read me.md" ')
    await latch.turn(() => latch.message.press('Enter'))
    expect(lastUserText(model)).toContain('# Notes')
    await expect(page.getByRole('list', { name: 'Attached' })).toContainText('docs/read me.md')
  })

  test('an image is scaled down before it is sent, and another kind of file is refused', async ({
    page,
    latch,
    model,
  }) => {
    const url = await page.evaluate(() =>
      Object.assign(document.createElement('canvas'), { width: 4000, height: 2000 }).toDataURL(),
    )
    const picker = page.waitForEvent('filechooser')
    await latch.button('Attach images').click()
    await (
      await picker
    ).setFiles([
      { name: 'wide.png', mimeType: 'image/png', buffer: Buffer.from(url.split(',')[1], 'base64') },
      { name: 'fake.png', mimeType: 'image/png', buffer: Buffer.from('text') },
    ])
    await expect(page.getByRole('alert')).toContainText('fake.png is not an image')
    await latch.chat('what is this?', 'A blank.')
    const png = Buffer.from(/base64,([^"]+)/.exec(lastUserText(model))[1], 'base64')
    expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1568, 784])
  })

  test('each chat keeps its draft, and can be renamed and deleted', async ({ page, latch }) => {
    const dialog = page.getByRole('dialog', { name: 'Chats' })
    await latch.chat('first question?', 'First answer.')
    await latch.message.fill('unsent')
    await latch.button('New chat').click()
    await expect(latch.message).toBeFocused()
    await expect(latch.message).toHaveValue('')
    await latch.chat('second question?', 'Second answer.')

    await latch.button('Chats').click()
    await latch.button('Rename first question?').click()
    await page.getByLabel('Title', { exact: true }).fill('Kept')
    await page.keyboard.press('Enter')
    await dialog.getByRole('button', { name: /^Kept/ }).click()
    await expect(latch.conversation).toContainText('First answer.')
    await expect(latch.message).toHaveValue('unsent')

    await latch.button('Chats').click()
    await latch.button('Delete second question?').click()
    await page
      .getByRole('dialog', { name: 'Delete this chat?' })
      .getByRole('button', { name: 'Delete' })
      .click()
    await expect(dialog.getByRole('button', { name: /^Delete/ })).toHaveCount(1)
  })

  test('an empty chat hands its draft to the next one, and /new brings its text along', async ({ latch }) => {
    await latch.message.fill('unsent')
    await latch.button('New chat').click()
    await expect(latch.message).toBeFocused()
    await expect(latch.message).toHaveValue('unsent')
    await latch.chat('why?', 'Because.')
    await latch.send('/new and then?')
    await expect(latch.conversation).not.toContainText('Because.')
    await expect(latch.message).toHaveValue('and then?')
  })

  test('search reaches a row that is far from the screen', async ({ page, latch }) => {
    const looks = { calls: Array.from({ length: 150 }, (_, index) => ['glob', { pattern: `*.x${index}` }]) }
    await latch.chat('where is the Needle?', looks, 'Nowhere.')
    await expect(latch.conversation).not.toContainText('Needle')
    await latch.button('Find in chat').click()
    await page.getByLabel('Text to find').fill('needle')
    await expect(latch.conversation.getByText('where is the Needle?')).toBeInViewport()
    await latch.button('Show later').click()
    await expect(latch.conversation.getByText('*.x22', { exact: true })).toBeInViewport()
    await latch.button('Latest').click()
    await expect(latch.conversation.getByText('Nowhere.')).toBeInViewport()

    await expect(latch.conversation).not.toContainText('*.x40')
    await latch.conversation.getByText('*.x149').hover()
    await expect(async () => {
      await page.mouse.wheel(0, -2000)
      await expect(latch.conversation).toContainText('*.x40', { timeout: 500 })
    }).toPass()
  })

  test('a chat downloads as Markdown and as JSON', async ({ page, latch }) => {
    await latch.chat('what is here?', call('list_dir'), 'Two **folders**.')
    const saved = async (name) => {
      await latch.button('Download chat').click()
      return downloaded(page, () => page.getByRole('menuitem', { name }).click())
    }
    expect(await saved('As Markdown')).toMatch(
      /what is here\?.*list_dir.*Two \*\*folders\*\*.*0 files changed/s,
    )
    const { log } = JSON.parse(await saved('As JSON'))
    expect(log.map(({ type }) => type)).toEqual(['user', 'assistant', 'result', 'assistant', 'end'])
  })

  test('What was sent shows the request behind a reply, and nothing after it', async ({
    page,
    latch,
    model,
  }) => {
    await latch.chat('what came first?', 'The egg.')
    await latch.chat('what came later?', 'The hen.')
    await latch.conversation.getByText('The egg.').hover()
    await latch.button('What was sent').first().click()
    const dialog = page.getByRole('dialog')
    await dialog.getByText('Instructions').click()
    await expect(dialog).toContainText(model.requests[0].messages[0].content)
    await expect(dialog).toContainText('what came first?')
    await expect(dialog).not.toContainText('what came later?')
  })
})
