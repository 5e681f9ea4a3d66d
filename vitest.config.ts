import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const solidClient = fileURLToPath(new URL('solid.dev.js', import.meta.resolve('solid-js')))

export default defineConfig({
  // Node would get Solid's server build, which is not reactive.
  resolve: { alias: [{ find: /^solid-js$/, replacement: solidClient }] },
  test: {
    include: ['src/**/*.test.ts'],
    exclude: ['src/templates/*/**'],
    testTimeout: 240_000,
    hookTimeout: 60_000,
  },
})
