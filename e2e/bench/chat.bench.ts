import { expect, test } from '../support/latch'
import { percentile, report, timed } from './report'

const MESSAGES = 1000
const TYPED = 'why does the parser drop the last line of a file, and where would I look first? '.repeat(2)
const reply = (number) =>
  `Reply ${number}: see \`src/a.ts:1\` and **note** this.\n\n\`\`\`ts\n${`export const sum${number} = (a: number, b: number) => a + b // adds\n`.repeat(12)}\`\`\`\n\n- one\n- two\n\n`

/** From each key going down to the frame that shows it, and every task over 50 ms meanwhile. */
async function typeAndMeasure(page, latch) {
  await latch.message.fill('')
  await page.evaluate(() => (window.measured = { keys: [], longTasks: [] }))
  await latch.message.pressSequentially(TYPED, { delay: 25 })
  const { keys, longTasks } = await page.evaluate(() => window.measured)
  return { p95: percentile(keys, 0.95), longTasks }
}

async function typeDuringStream(page, latch, model) {
  const pieces = Array.from({ length: 60 }, (_, index) => reply(`live${index}`))
    .join('')
    .match(/[^]{1,12}/g)
  model.says({ pieces, pauseMs: 10, hang: true })
  await latch.send('explain it at length')
  await expect(latch.conversation).toContainText('Reply live0')
  const measured = await typeAndMeasure(page, latch)
  await latch.turn(() => latch.button('Stop').click())
  return measured
}

/** Appends to the stored log of the only chat, since 500 real turns would take minutes. */
function seed(page, texts) {
  return page.evaluate(async (replies) => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)))
    const db = await done(indexedDB.open('latch'))
    const [chat] = await done(db.transaction('chats').objectStore('chats').getAllKeys())
    const transaction = db.transaction('entries', 'readwrite')
    const add = (body, id = crypto.randomUUID()) =>
      transaction.objectStore('entries').add({ chat, entry: { ...body, version: 1, id, at: Date.now() } })
    for (const text of replies) {
      const turn = crypto.randomUUID()
      add({ type: 'user', text: 'and this one?', mode: 'ask' }, turn)
      add({ type: 'assistant', text, calls: [], finish: 'stop' })
      add({ type: 'end', turn, outcome: { kind: 'done' }, receipt: [] })
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve))
    db.close()
  }, texts)
}

test('a chat of 1,000 messages with code', async ({ page, latch, model }) => {
  await page.addInitScript(() => {
    window.measured = { keys: [], longTasks: [] }
    new PerformanceObserver((list) =>
      window.measured.longTasks.push(...list.getEntries().map((task) => task.duration)),
    ).observe({ type: 'longtask' })
    addEventListener('keydown', ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => window.measured.keys.push(performance.now() - timeStamp))),
    )
  })
  await latch.start({ 'src/a.ts': 'export {}\n' })
  const empty = await typeAndMeasure(page, latch)
  const emptyStreaming = await typeDuringStream(page, latch, model)

  await seed(
    page,
    Array.from({ length: MESSAGES / 2 }, (_, index) => reply(index)),
  )
  const opening = await timed(async () => {
    await page.reload()
    await latch.conversation.getByText(`Reply ${MESSAGES / 2 - 1}:`).waitFor()
  })
  const long = await typeAndMeasure(page, latch)
  const longStreaming = await typeDuringStream(page, latch, model)

  const beside = (figure, base) =>
    `${(figure.p95 / base.p95).toFixed(2)} times an empty chat's ${base.p95.toFixed(1)} ms; target 1.5`
  report('Reload into a chat of 1,000 messages', opening, 'ms')
  report('Key to frame in it, p95', long.p95, 'ms', beside(long, empty))
  report(
    'Key to frame in it while a reply streams, p95',
    longStreaming.p95,
    'ms',
    beside(longStreaming, emptyStreaming),
  )
  report(
    'Tasks over 50 ms while typing and streaming',
    long.longTasks.length + longStreaming.longTasks.length,
    '',
    `target 0; ${empty.longTasks.length + emptyStreaming.longTasks.length} in the empty chat`,
  )
})
