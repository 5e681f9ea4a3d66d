import { serveApp } from '../src/cli/serve'
import { call, test as base, expect } from './support/latch'
import { previewIn, templateFiles, writeFiles } from './support/preview'
import { startRegistry, useRegistry } from './support/registry'
import { listen } from './support/server'
import { openTerminal } from './support/terminal'

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  registry: async ({}, use) => {
    const registry = await startRegistry()
    await use(registry)
    await registry.close()
  },
})

test('an install repeats from the cache once the registry is gone, and its program runs', async ({
  page,
  latch,
  registry,
}) => {
  await registry.publish({ name: 'greeting', version: '1.0.0' })
  await registry.publish(
    { name: 'greet', version: '1.0.0', bin: { greet: 'cli.js' }, dependencies: { greeting: '1' } },
    { 'cli.js': '#!/usr/bin/env node\nconsole.log(require("greeting").id, process.argv[2])' },
  )
  await latch.start({ 'package.json': '{ "scripts": { "hi": "greet you" } }' })
  await useRegistry(page, registry.url)
  const terminal = await openTerminal(page)
  expect(await terminal.run('npm install greet')).toContain('added 2 packages')
  await registry.close()

  expect(await terminal.run('rm -r node_modules package-lock.json; npm install')).toContain(
    'added 2 packages',
  )
  expect(await terminal.run('npm ci')).toContain('added 2 packages')
  expect(await terminal.run('npm run hi')).toContain('greeting@1.0.0 you')
  expect(Object.keys(await latch.exported()).sort()).toEqual(['package-lock.json', 'package.json'])
})

test('what the agent installs in Assess is gone with the turn', async ({ page, latch, model, registry }) => {
  await registry.publish({ name: 'greeting', version: '1.0.0' })
  await latch.start({ 'package.json': '{}' })
  await useRegistry(page, registry.url)
  await latch.chooseMode('Assess')
  model.says(call('shell', { command: `npm i greeting && node -p 'require("greeting").id'` }), 'Done.')
  await latch.turn(async () => {
    await latch.send('Try it.')
    await latch.button('Allow').click()
  })
  expect(model.results().at(-1)).toContain('greeting@1.0.0')
  expect(await latch.exportedText()).toEqual({ 'package.json': '{}' })
})

test('the preview uses an installed package, and an installed React in place of its own', async ({
  page,
  latch,
  registry,
}) => {
  await registry.publish(
    { name: 'badge', version: '1.0.0', exports: './index.mjs' },
    {
      'index.mjs': `import { createElement, useId } from 'react'; import './badge.css'
        export default () => createElement('b', { id: useId() }, 'Badge')`,
      'badge.css': 'b { color: rgb(7, 8, 9) }',
    },
  )
  await registry.publishInstalled('react')
  await latch.start({
    ...templateFiles('react'),
    'package.json': '{}',
    'src/App.tsx': `import Badge from 'badge'\nimport React from 'react'\nexport const App = () => <h1><Badge /> {React.origin}</h1>`,
  })
  await useRegistry(page, registry.url)
  const terminal = await openTerminal(page)
  await terminal.run(
    `npm i badge react && echo "module.exports.origin = 'installed'" >> node_modules/react/index.js`,
  )
  await terminal.start('vite')
  const { site } = previewIn(page)
  await expect(site.getByRole('heading')).toHaveText('Badge installed')
  await expect(site.getByText('Badge', { exact: true })).toHaveCSS('color', 'rgb(7, 8, 9)')
})

test('a Solid 1 project is told to install its packages, and then runs', async ({
  page,
  latch,
  registry,
}) => {
  await registry.publishInstalled('solid-js-1')
  await latch.start({
    'package.json': '{ "dependencies": { "solid-js": "^1.9.0" } }',
    'vite.config.js': `import solid from 'vite-plugin-solid'\nexport default { plugins: [solid()] }`,
    'index.html': '<body><script type="module" src="main.jsx"></script></body>',
    'main.jsx': `import { createStore } from 'solid-js/store'
      import { render } from 'solid-js/web'
      const [rows, setRows] = createStore(['a'])
      render(() => <button classList={{ long: rows.length > 1 }} onClick={() => setRows(1, 'b')}>
        <Index each={rows}>{(row) => row()}</Index>
      </button>, document.body)`,
  })
  await useRegistry(page, registry.url)
  const { site, problem, open } = previewIn(page)
  await open()
  await expect(problem).toContainText('solid-js@^1.9.0, and Latch comes with Solid 2. Run: npm install')

  await (await openTerminal(page)).run('npm install')
  await open()
  await site.getByRole('button').click()
  await expect(site.getByRole('button')).toHaveText('ab')
  await expect(site.getByRole('button')).toHaveClass('long')
})

for (const template of ['react', 'solid']) {
  test(`npm run build makes a site of the ${template} template that works on any host`, async ({
    page,
    latch,
  }, info) => {
    await latch.start({ ...templateFiles(template), 'dist/stale.js': '' })
    expect(await (await openTerminal(page)).run('npm run build')).toContain('dist/index.html')
    const built = Object.entries(await latch.exported()).filter(([path]) => path.startsWith('dist/'))
    expect(built.map(([path]) => path)).not.toContain('dist/stale.js')

    writeFiles(info.outputPath(), Object.fromEntries(built))
    const site = await listen(serveApp(info.outputPath('dist')))
    await page.goto(site.url)
    await page.getByRole('button').click()
    await expect(page.getByRole('button')).toHaveText('Count is 1')
    await expect(page.getByRole('main')).toHaveCSS('text-align', 'center')
    await site.close()
  })
}

const POPULAR = {
  lodash: [
    `import _ from 'lodash'; console.log(_.template('<%= n %>!')({ n: _.chunk([1, 2, 3], 2).length }))`,
    '2!',
  ],
  dayjs: [
    `import dayjs from 'dayjs'; import utc from 'dayjs/plugin/utc.js'
     dayjs.extend(utc); console.log(dayjs.utc('2024-01-31').add(1, 'month').format('D MMMM'))`,
    '29 February',
  ],
  'js-yaml': [
    `import { load } from 'js-yaml'; console.log(JSON.stringify(load('a: [1, é]')))`,
    '{"a":[1,"é"]}',
  ],
  ajv: [
    `import Ajv from 'ajv'; const check = new Ajv().compile({ type: 'integer' })
     check(1.5); console.log(check.errors[0].message)`,
    'must be integer',
  ],
  handlebars: [
    `import Handlebars from 'handlebars'; console.log(Handlebars.compile('{{a}}')({ a: '<b>' }))`,
    '&lt;b&gt;',
  ],
}

test('five popular packages install and run', async ({ page, latch, registry }) => {
  test.slow()
  const names = Object.keys(POPULAR)
  for (const name of names) await registry.publishInstalled(name)
  await latch.start(Object.fromEntries(names.map((name) => [`use-${name}.mjs`, POPULAR[name][0]])))
  await useRegistry(page, registry.url)
  const terminal = await openTerminal(page)
  expect(await terminal.run(`npm install ${names.join(' ')}`)).toMatch(/added \d+ packages/)
  for (const name of names) expect.soft(await terminal.run(`node use-${name}.mjs`)).toBe(POPULAR[name][1])
  expect(await terminal.run('echo "a: 1" > a.yaml; npx js-yaml a.yaml')).toContain('"a": 1')
})
