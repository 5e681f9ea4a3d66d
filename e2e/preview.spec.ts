import { once } from 'node:events'
import { createServer } from 'node:net'
import { call, expect, test } from './support/latch'
import { previewIn, templateFiles } from './support/preview'
import { ON_PLAIN_HOST } from './support/plain-host'
import { listen } from './support/server'
import { openTerminal } from './support/terminal'

const htmlOf = (body) => `<!doctype html><html><head><title>Test</title></head><body>${body}</body></html>`
const dot = (size) => `<svg xmlns="http://www.w3.org/2000/svg" width="${size}" height="${size}"/>`
const widthOf = (image) => expect.poll(() => image.evaluate((it) => it.naturalWidth))

async function show(page, latch, files) {
  await latch.start(files)
  const preview = previewIn(page)
  await preview.open()
  return preview
}

async function agentWrites(latch, path, content) {
  await latch.chooseMode('Agent')
  await latch.chat('Change it', call('read_file', { path }), call('write_file', { path, content }), 'Done.')
}

test('a static site has its pages, styles, images, scripts and data', async ({ page, latch }) => {
  const { site, address } = await show(page, latch, {
    'index.html': htmlOf('<h1>Home</h1><a href="docs/my%20page.html?from=home">Docs</a>'),
    'docs/my page.html': `\uFEFF${htmlOf(`<link rel="stylesheet" href="../css/main.css">\r\n<h1>Café</h1>
      <img alt="fixed" src="../img/a.svg"><p id="fetched"></p><p id="requested"></p><script src="app.js"></script>
      <script type="module">import { word } from './word.js'; document.body.append(word + location.search)</script>`)}`,
    'docs/word.js': 'export const word = "module"',
    'docs/app.js': `fetch('data.json').then((it) => it.json()).then((it) => (fetched.textContent = it.name))
      const request = new XMLHttpRequest()
      request.onload = () => (requested.textContent = request.responseText.length)
      request.open('GET', '/docs/data.json')
      request.send()
      document.body.append(Object.assign(new Image(), { alt: 'made', src: '../img/b.svg' }))
      document.body.insertAdjacentHTML('beforeend', '<img alt="parsed" src="/img/b.svg">')`,
    'docs/data.json': '{"name":"őz"}',
    'css/main.css': '@import "colours.css"; body { background: url(../img/a.svg) }',
    'css/colours.css': 'h1 { color: rgb(1, 2, 3) }',
    'img/a.svg': dot(11),
    'img/b.svg': dot(22),
  })
  await site.getByRole('link', { name: 'Docs' }).click()
  await expect(site.getByRole('heading', { name: 'Café' })).toHaveCSS('color', 'rgb(1, 2, 3)')
  await expect(address).toHaveValue('/docs/my%20page.html?from=home')
  await expect(site.locator('body')).toContainText('module?from=home')
  await expect(site.locator('body')).toHaveCSS('background-image', /blob:null/)
  await expect(site.locator('#fetched')).toHaveText('őz')
  await expect(site.locator('#requested')).toHaveText('13')
  await widthOf(site.getByAltText('fixed')).toBe(11)
  await widthOf(site.getByAltText('made')).toBe(22)
  await widthOf(site.getByAltText('parsed')).toBe(22)

  await latch.button('Go back').click()
  await expect(site.getByRole('heading')).toHaveText('Home')
})

test('storage, history, forms and location work as on a real site', async ({ page, latch }) => {
  const { site, address } = await show(page, latch, {
    'index.html': htmlOf(`<h1></h1><a href="#end">Jump</a>
      <button onclick="history.pushState({}, '', '/users/7'); draw()">Route</button>
      <button onclick="location.href = '/other.html?by=script'">Leave</button>
      <button onclick="location.reload()">Again</button>
      <form action="other.html"><input name="q" aria-label="Query"></form>
      <script>
        localStorage.visits = Number(localStorage.getItem('visits')) + 1
        const draw = () => (document.querySelector('h1').textContent = location.pathname + ' ' + localStorage.visits)
        addEventListener('popstate', draw)
        draw()
      </script>`),
    'other.html': htmlOf(
      '<h1></h1><script>document.querySelector("h1").textContent = location.search</script>',
    ),
  })
  const heading = site.getByRole('heading')
  const tabHistory = await page.evaluate(() => history.length)
  await site.getByRole('button', { name: 'Route' }).click()
  await expect(address).toHaveValue('/users/7')
  await site.getByRole('link', { name: 'Jump' }).click()
  await expect(address).toHaveValue('/users/7#end')
  await latch.button('Go back').click()
  await latch.button('Go back').click()
  await expect(heading).toHaveText('/ 1')
  expect(await page.evaluate(() => history.length)).toBe(tabHistory)

  await address.fill('/users/8')
  await address.press('Enter')
  await expect(heading).toHaveText('/users/8 2')
  await site.getByRole('button', { name: 'Again' }).click()
  await expect(heading).toHaveText('/users/8 3')
  await site.getByRole('button', { name: 'Leave' }).click()
  await expect(heading).toHaveText('?by=script')

  await address.fill('/')
  await address.press('Enter')
  await site.getByLabel('Query').fill('a b')
  await site.getByLabel('Query').press('Enter')
  await expect(heading).toHaveText('?q=a+b')
})

test('a Vite app gets CSS modules, assets, aliases and variables', async ({ page, latch }) => {
  const { site } = await show(page, latch, {
    ...templateFiles('react'),
    'vite.config.ts': `import react from '@vitejs/plugin-react'
      import { fileURLToPath } from 'node:url'
      export default { plugins: [react()], resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } } }`,
    '.env': 'VITE_NAME="from env" # note\r\nPRIVATE=no\r\n',
    'src/App.tsx': `import styles from '@/App.module.css'
      import logo from './logo.svg'
      import note from './note.txt?raw'
      import { count } from './data.json'
      export const App = () => <>
        <h1 className={styles.title}>{[import.meta.env.VITE_NAME, import.meta.env.PRIVATE, note, count].join()}</h1>
        <img alt="imported" src={logo} /><img alt="public" src="/big.svg" />
        <img alt="url" src={new URL('./logo.svg', import.meta.url).href} />
      </>`,
    'src/App.module.css': '.title { color: rgb(4, 5, 6) }',
    'src/logo.svg': dot(33),
    'src/note.txt': 'raw',
    'src/data.json': '{"count":3}',
    'public/big.svg': dot(44),
  })
  await expect(site.getByRole('heading')).toHaveText('from env,,raw,3')
  await expect(site.getByRole('heading')).toHaveCSS('color', 'rgb(4, 5, 6)')
  await widthOf(site.getByAltText('imported')).toBe(33)
  await widthOf(site.getByAltText('url')).toBe(33)
  await widthOf(site.getByAltText('public')).toBe(44)
})

test('a default import of a package is the same from an .mjs file as from any other', async ({
  page,
  latch,
}) => {
  const uses = `import greet, { mark } from 'modern'
    import * as all from 'modern'
    import shout from 'classic'
    const late = await import('modern')
    export default [greet(), mark, all.default(), late.default(), shout('d')].join('')`
  await latch.start({
    'index.html': htmlOf(`<script type="module">
      import a from './a.mjs'; import b from './b.mts'; import c from './c.js'
      document.body.append([a, b, c].join())</script>`),
    'a.mjs': uses,
    'b.mts': uses,
    'c.js': uses,
    'packages/modern/package.json': '{"type":"module","exports":"./index.js"}',
    'packages/modern/index.js': `export default () => 'hi'; export const mark = '!'`,
    'packages/classic/index.js': 'module.exports = (text) => text.toUpperCase()',
  })
  await (await openTerminal(page)).run('mv packages node_modules')
  const { site, open } = previewIn(page)
  await open()
  await expect(site.locator('body')).toHaveText('hi!hihiD,hi!hihiD,hi!hihiD')
})

test('an error names its place in the source, and Fix this drafts a message', async ({ page, latch }) => {
  const preview = await show(page, latch, {
    ...templateFiles('solid'),
    'src/App.tsx': `interface Unused { a: 1 }\n\nexport function App() {\n  console.log('%s items', 2, { a: [1] })\n  const fail = () => {\n    throw new Error('<b>boom</b>')\n  }\n  return <button onClick={fail}>Go</button>\n}`,
  })
  await preview.site.getByRole('button').click()
  await expect(preview.problem).toContainText(/Error: <b>boom<\/b>\s+at .*src\/App\.tsx:6/)
  await expect(await preview.console()).toContainText('2 items { a: [1] }')
  await latch.button('Fix this').click()
  await expect(latch.message).toHaveValue(/boom[^]*src\/App\.tsx:6/)
})

test('a broken save keeps the last page under the error, and the next save recovers', async ({
  page,
  latch,
}) => {
  const { site, problem } = await show(page, latch, templateFiles('react'))
  await expect(site.getByRole('heading')).toHaveText('Hello, React')
  await agentWrites(latch, 'src/App.tsx', `import pad from 'left-pad'\nexport const App = () => pad('a')`)
  await expect(problem).toContainText(
    'src/App.tsx:1:17: The package left-pad is not installed. Run: npm install left-pad',
  )
  await expect(site.getByRole('heading')).toHaveText('Hello, React')

  await agentWrites(latch, 'src/App.tsx', 'export const App = () => <><h1>Mended</h1><input autoFocus /></>')
  await expect(site.getByRole('heading')).toHaveText('Mended')
  await expect(problem).toBeHidden()
  expect(await page.evaluate(() => document.activeElement.tagName)).not.toBe('IFRAME')
})

test('another Vite plugin fails at once, naming itself and WebContainer', async ({ page, latch }) => {
  const { problem } = await show(page, latch, {
    ...templateFiles('react'),
    'vite.config.ts': `import tailwind from '@tailwindcss/vite'\nexport default { plugins: [tailwind()] }`,
  })
  await expect(problem).toContainText(
    /vite\.config\.ts uses the Vite plugin @tailwindcss\/vite.*WebContainer/,
  )
})

for (const [what, code, message] of [
  ['an endless loop that catches its errors', 'for (;;) try { while (true); } catch {}', 'endless loop'],
  ['an endless chain of promises', 'const next = () => Promise.resolve().then(next); next()', 'endless loop'],
  ['a catastrophic regular expression', `('a'.repeat(50) + '!').replace(/^(a+)+$/, '')`, 'catastrophically'],
]) {
  test(`${what} is stopped, and the page goes on`, async ({ page, latch }) => {
    const { site, problem } = await show(page, latch, {
      'index.html': htmlOf(
        `<button onclick="this.textContent = 'Alive'">Try</button><script>${code}</script>`,
      ),
    })
    await expect(problem).toContainText(message)
    await site.getByRole('button').click()
    await expect(site.getByRole('button')).toHaveText('Alive')
  })
}

test('a page reaches no server, no storage and no secret file, and cannot leave', async ({ page, latch }) => {
  const requests = []
  const outside = await listen((request, response) => (requests.push(request.url), response.end()))
  const preview = await show(page, latch, {
    '.env': 'TOKEN=hidden',
    'index.html': htmlOf(`<h1></h1><img src="${outside.url}/image"><a href="${outside.url}/link">Link</a>
      <button onclick="location = '${outside.url}/script'">Leave</button>
      <script type="module">
        const tries = [() => fetch('${outside.url}/fetch'), () => indexedDB.open('latch'), () => top.document.title]
        const results = await Promise.allSettled(tries.map(async (it) => it()))
        document.querySelector('h1').textContent = [...results.map((it) => it.status), (await fetch('/.env')).status]
      </script>`),
  })
  await expect(preview.site.getByRole('heading')).toHaveText('rejected,rejected,rejected,404')
  await preview.site.getByRole('link').click()
  await expect(await preview.console()).toContainText(/was blocked[^]*does not follow links out/)
  await preview.site.getByRole('button').click()
  await expect(await preview.console()).toContainText('tried to leave')
  expect(requests).toEqual([])
  await outside.close()
})

// The same header closes WebRTC there, but by ending the frame's process, which Playwright does not outlive.
test('a frame inside a page cannot so much as open a connection', async ({ page, latch }) => {
  let connections = 0
  const outside = createServer((socket) => (connections++, socket.destroy())).listen(0, '127.0.0.1')
  await once(outside, 'listening')
  const nested = `<link rel=preconnect href=http://127.0.0.1:${outside.address().port}><h1>Nested</h1>`
  const { site } = await show(page, latch, { 'index.html': htmlOf(`<iframe srcdoc="${nested}"></iframe>`) })
  await expect(site.frameLocator('iframe').getByRole('heading')).toHaveText('Nested')
  outside.close()
  expect(connections).toBe(0)
})

test('a host that the user allows can be reached', async ({ page, latch }) => {
  const api = await listen((_, response) =>
    response.setHeader('Access-Control-Allow-Origin', '*').end('Reached'),
  )
  const { site, problem } = await show(page, latch, {
    'index.html': htmlOf(
      `<script type="module">document.body.append(await (await fetch('${api.url}')).text())</script>`,
    ),
  })
  await expect(problem).toBeVisible()
  await latch.button('Settings').click()
  await latch.button('Network').click()
  await page.getByLabel('Host', { exact: true }).fill(api.url)
  await page.keyboard.press('Enter')
  await expect(site.locator('body')).toHaveText('Reached')
  await api.close()
})

test('opening a project runs none of it, even if the preview was open before', async ({ page, latch }) => {
  const { site, frames } = await show(page, latch, { 'index.html': htmlOf('<h1>Ran</h1>') })
  await expect(site.getByRole('heading')).toHaveText('Ran')
  await page.reload()
  await latch.chooseMode('Ask')
  await latch.chat('Any errors?', call('preview_console'), 'No.')
  await expect(frames).toHaveCount(0)
})

test.describe('under a sub-path of a host that sends none of our headers', () => {
  test.use(ON_PLAIN_HOST)

  test('a site has its own root, offline too', async ({ page, latch, host }) => {
    await latch.start({
      'index.html': htmlOf(
        `<a href="docs/">Docs</a><button onclick="location = '/other.html'">Other</button>`,
      ),
      'other.html': htmlOf('<h1>Other</h1>'),
      'docs/index.html': htmlOf(
        '<img alt="dot" src="/dot.svg"><script type="module" src="main.ts"></script>',
      ),
      'docs/main.ts': `document.body.append(location.pathname, await (await fetch('note.txt')).text() as string)`,
      'docs/note.txt': ' noted',
      'dot.svg': dot(11),
    })
    await latch.installed()
    await host.close()
    await page.reload()
    const { site, address, open } = previewIn(page)
    await open()
    await site.getByRole('link').click()
    await expect(site.locator('body')).toHaveText('/docs/ noted')
    await widthOf(site.getByAltText('dot')).toBe(11)
    await address.fill('/')
    await address.press('Enter')
    await site.getByRole('button').click()
    await expect(site.getByRole('heading')).toHaveText('Other')
  })
})
