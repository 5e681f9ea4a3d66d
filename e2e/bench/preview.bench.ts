import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from '../support/latch'
import { previewIn, templateFiles, writeFiles } from '../support/preview'
import { nativeNpmIn, startRegistry, useRegistry } from '../support/registry'
import { openTerminal } from '../support/terminal'
import { median, report, timed } from './report'

const run = promisify(execFile)
const ROUNDS = 5

/** The heading notes when it was drawn. */
const app = (title, parts) =>
  `${parts.map((n) => `import { Part${n} } from './parts/Part${n}'`).join(';')}
export const App = () => <main><h1 data-at={Date.now()}>${title}</h1>${parts.map((n) => `<Part${n} />`).join('')}</main>`

const part = (n) => `export function Part${n}(props: { items?: string[] }) {
  const items = (props.items ?? ['a', 'b', 'c']).map((item, index) => item + index)
  return <section><h2>Part ${n}</h2><button onClick={() => console.log(items)}>{items.join(', ')}</button></section>
}`

for (const { label, template, size } of [
  { label: 'React template', template: 'react', size: 0 },
  { label: 'Solid template', template: 'solid', size: 0 },
  { label: '200 React components', template: 'react', size: 200 },
]) {
  test(`from save to refreshed preview: ${label}`, async ({ page, latch }, info) => {
    const parts = Array.from({ length: size }, (_, n) => n)
    const files = {
      ...templateFiles(template),
      ...Object.fromEntries(parts.map((n) => [`src/parts/Part${n}.tsx`, part(n)])),
      'src/App.tsx': app('First', parts),
    }
    // Inside the repository, where Vite is installed. React's plugin is not, and a build is quicker without it.
    writeFiles(info.outputPath(), {
      ...files,
      ...(template === 'react' && { 'vite.config.ts': 'export default {}' }),
    })
    await latch.start(files)
    const { site, open } = previewIn(page)
    const heading = site.getByRole('heading', { level: 1 })
    const opened = Date.now()
    await open()
    await expect(heading).toHaveText('First')
    report(`First preview, ${label}`, (await heading.getAttribute('data-at')) - opened, 'ms')

    await latch.files.getByRole('treeitem', { name: 'src', exact: true }).click()
    await latch.files.getByRole('treeitem', { name: 'App.tsx' }).click()
    await page.evaluate(() => {
      addEventListener('keydown', () => (window.savedAt = Date.now()), true)
      const frames = document.querySelector('iframe[title="Preview page"]').parentElement
      new MutationObserver(() => (window.swappedAt = Date.now())).observe(frames, { childList: true })
    })
    const [ours, native] = [[], []]
    for (let round = 0; round < ROUNDS; round++) {
      await page.getByRole('textbox', { name: 'Editor' }).press('ControlOrMeta+a')
      await page.keyboard.insertText(app(`Round ${round}`, parts))
      await page.keyboard.press('ControlOrMeta+s')
      // Looking into the frame while it loads would slow it down.
      await page.waitForTimeout(1000)
      await expect(heading).toHaveText(`Round ${round}`)
      const { savedAt, swappedAt } = await page.evaluate(() => ({
        savedAt: window.savedAt,
        swappedAt: window.swappedAt,
      }))
      ours.push(Math.max(swappedAt, await heading.getAttribute('data-at')) - savedAt)
      native.push(
        await timed(() =>
          run(process.execPath, ['node_modules/vite/bin/vite.js', 'build', info.outputPath()]),
        ),
      )
    }
    report(
      `Save to refreshed preview, ${label}`,
      median(ours),
      'ms',
      `goal: half of native vite build, ${Math.round(median(native))} ms`,
    )
  })
}

test('npm install of express and Babel’s traverse', async ({ page, latch }, info) => {
  const registry = await startRegistry()
  const names = ['express', '@babel/traverse']
  for (const name of names) await registry.publishInstalled(name)
  writeFiles(info.outputPath(), { 'package.json': '{}' })
  await latch.start({ 'package.json': '{}' })
  await useRegistry(page, registry.url)
  const terminal = await openTerminal(page)
  await terminal.run('npm ls')

  for (const [what, line] of [
    ['npm install, empty cache', `install ${names.join(' ')}`],
    ['npm ci, full cache', 'ci'],
  ]) {
    const native = await timed(() => nativeNpmIn(info.outputPath(), registry.url, line))
    let output
    const ours = await timed(async () => (output = await terminal.run(`npm ${line}`)))
    report(
      `${what}, ${/added (\d+ packages)/.exec(output)[1]}`,
      ours,
      'ms',
      `native npm: ${Math.round(native)} ms`,
    )
  }
  await registry.close()
})
