import { defineConfig } from '@playwright/test'
import { findChromium } from './e2e/support/chromium'

export default defineConfig({
  forbidOnly: true,
  fullyParallel: true,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  // A test that passes only when it is tried again is reported as flaky.
  retries: process.env.CI ? 2 : 0,
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: findChromium(),
      args: [
        // Fails every request that is not to loopback, from any frame or worker, before it leaves the browser.
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
        '--no-proxy-server',
        '--disable-quic',
      ],
    },
  },
  projects: [
    { name: 'browser', testDir: 'e2e', testMatch: '*.spec.ts' },
    { name: 'bench', testDir: 'e2e/bench', testMatch: '*.bench.ts', workers: 1, timeout: 900_000 },
  ],
})
