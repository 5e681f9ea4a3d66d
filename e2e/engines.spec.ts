// One contract for both Node engines. With LATCH_WEBCONTAINER=live, its WebContainer half leaves the
// loopback stand-in for StackBlitz's real host: see docs/terminal.md.

import { findChromium } from './support/chromium'
import { call, expect, test as base } from './support/latch'
import { agentRuns, agreeToWebContainer } from './support/terminal'
import { standInFixtures } from './support/webcontainer'

const IS_LIVE = process.env.LATCH_WEBCONTAINER === 'live'

const live = base.extend({
  launchOptions: { executablePath: findChromium() },
  webContainerHost: { url: 'https://stackblitz.com' },
})

const FILES = {
  'package.json': JSON.stringify({
    name: 'contract',
    type: 'module',
    scripts: { pregreet: 'echo before', greet: 'node src/greet.js', test: 'node --test' },
  }),
  'src/greet.js': `import { name } from './name.cjs'\nconsole.log('hello', name, ...process.argv.slice(2))\n`,
  'src/name.cjs': `exports.name = 'wörld 😀'\n`,
  'src/throws.js': `\nthrow new Error('broken')\n`,
  'src/upper.js': `let text = ''\nfor await (const chunk of process.stdin) text += chunk\nprocess.stdout.write(text.toUpperCase())\n`,
  'src/files.js': `import fs from 'node:fs'
fs.mkdirSync('out/deep', { recursive: true })
fs.writeFileSync('out/deep/bytes.bin', Buffer.from([0, 255, 13, 10]))
fs.writeFileSync('out/copy.txt', fs.readFileSync('fresh.txt'))
fs.renameSync('old.txt', 'new.txt')
`,
  'old.txt': 'moved',
  'test/sum.test.js': `import assert from 'node:assert'
import { test } from 'node:test'
test('adds', () => assert.strictEqual(1 + 1, 2))
test('multiplies', () => assert.strictEqual(2 * 3, 7))
test('divides', { skip: true }, () => {})
`,
}

for (const [engine, test] of Object.entries({
  'the embedded engine': base,
  WebContainer: IS_LIVE ? live : base.extend(standInFixtures),
})) {
  test.describe(`in ${engine}`, () => {
    test.beforeEach(async ({ latch, model }) => {
      await latch.start(FILES)
      await latch.chooseMode('Agent')
      if (engine === 'WebContainer') await agreeToWebContainer({ latch, model })
    })

    test('a program gets its arguments, folder, variables and input, and gives its exit code', async ({
      latch,
      model,
    }) => {
      const results = await agentRuns(
        { latch, model },
        `node /project/src/greet.js 'a b' '$c'`,
        `(cd src && WHO=me node -e "console.log(process.cwd(), process.env.WHO)")`,
        'echo é piped | node src/upper.js | tr P p',
        'node -e "process.exit(7)"; echo $?',
        'node src/throws.js',
        'npm run -s greet -- again',
      )
      expect(results).toEqual([
        'hello wörld 😀 a b $c',
        '/project/src me',
        'É pIpED',
        '7',
        expect.stringMatching(/Error: broken.*src\/throws\.js:2.*\[Exit code 1\]$/s),
        'before\nhello wörld 😀 again',
      ])
    })

    test("a program sees the shell's writes, the shell sees the program's, and undo takes both back", async ({
      latch,
      model,
    }) => {
      const [result] = await agentRuns(
        { latch, model },
        'echo new > fresh.txt && node src/files.js && cat out/copy.txt',
      )
      expect(result).toBe('new')
      const files = await latch.exported()
      expect([...files['out/deep/bytes.bin']]).toEqual([0, 255, 13, 10])
      expect([String(files['new.txt']), files['old.txt']]).toEqual(['moved', undefined])

      await latch.button('Undo turn').last().click()
      await expect.poll(() => latch.exportedText()).toEqual(FILES)
      const look = `node -p "require('fs').readdirSync('.').filter((it) => it.endsWith('.txt')).join()"`
      expect(await agentRuns({ latch, model }, look)).toEqual(['old.txt'])
    })

    test('run_tests gives the result of each test', async ({ latch, model }) => {
      await latch.chat('Test it.', call('run_tests'), 'One fails.')
      const result = model.results().at(-1)
      expect(result).toMatch(
        /^1 failed, 1 passed, 1 skipped\nFAILED test\/sum\.test\.js > multiplies\n.*6 !== 7/s,
      )
      expect(result).toContain('passed test/sum.test.js > adds')
      expect(result).toMatch(/\[Exit code 1\]$/)
    })

    test('Stop and timeout end a program that spins, and the next one runs', async ({ latch, model }) => {
      const spin = `node -e "console.log(6 * 7 + 'nd'); setTimeout(() => { for (;;); }, 100)"`
      model.says(call('shell', { command: spin }))
      await latch.turn(async () => {
        await latch.send('Spin.')
        await expect(latch.conversation).toContainText('42nd')
        await latch.button('Stop').click()
      })
      const [result] = await agentRuns(
        { latch, model },
        `timeout 1 ${spin} > /dev/null; echo $?; node -p 1+1`,
      )
      expect(result).toBe('124\n2')
    })
  })
}
