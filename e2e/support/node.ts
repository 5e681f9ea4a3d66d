import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { test as base } from './latch'
import { writeFiles } from './preview'
import { inSettings } from './settings'
import { agentRuns } from './terminal'

export const test = base.extend({
  /** The embedded engine, as the agent uses it. */
  engine: ({ page, latch, model }, use) =>
    use({
      async start(files) {
        // An import leaves node_modules out, so those come in under another name.
        const renamed = Object.entries(files).map(([path, it]) => [
          path.replace('node_modules/', 'installed/'),
          it,
        ])
        await latch.start(Object.fromEntries(renamed))
        await inSettings(page, 'Node engine', (dialog) =>
          dialog.getByLabel('Run code in').selectOption('embedded'),
        )
        await latch.chooseMode('Agent')
        const parents = new Set(
          Object.keys(files).flatMap((path) => /^.*?(?=node_modules\/)/.exec(path) ?? []),
        )
        for (const at of parents) await agentRuns({ latch, model }, `mv ${at}installed ${at}node_modules`)
      },
      run: (...commands) => agentRuns({ latch, model }, ...commands),
    }),

  /** Writes files to a real folder that can see our node_modules, and returns a way to run Node there. */
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  native: async ({}, use) => {
    const root = mkdtempSync(join(tmpdir(), 'latch-node-'))
    symlinkSync(resolve('node_modules'), join(root, 'node_modules'), 'junction')
    await use((files) => {
      const cwd = mkdtempSync(join(root, 'project-'))
      writeFiles(cwd, files)
      return (...args) =>
        spawnSync(process.execPath, args, { cwd, env: {}, encoding: 'utf8', timeout: 60_000 })
    })
    rmSync(root, { recursive: true })
  },
})

export const VITEST = resolve('node_modules/vitest/vitest.mjs')

export { call, expect } from './latch'
