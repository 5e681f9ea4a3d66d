import { defineConfig } from 'vitest/config'

export default defineConfig({
  // Node would get Solid's server build, which is not reactive.
  resolve: { alias: [{ find: /^solid-js$/, replacement: 'solid-js/dist/solid.js' }] },
  test: {
    include: ['src/**/*.test.ts'],
    exclude: ['src/templates/*/**'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
})
