import { fileURLToPath } from 'node:url'
import solid from '@solidjs/vite-plugin'
import registryUrl from 'registry-url'
import { defineConfig } from 'vite'
import { VitePWA } from 'vite-plugin-pwa'
import { devHeaders } from './src/build/dev-headers.ts'
import { guestPrograms } from './src/build/guest-programs.ts'
import { licences } from './src/build/licences.ts'
import { secretlintWithoutDisk } from './src/build/secretlint.ts'
import { APP_POLICY } from './src/protocol/headers.ts'

const { collect, write } = licences('dist/app/licences.txt')

const pwa = VitePWA({
  strategies: 'injectManifest',
  srcDir: 'workers',
  filename: 'service.ts',
  injectRegister: false,
  injectManifest: {
    rollupFormat: 'iife',
    // The service worker is the last thing to be built.
    buildPlugins: { vite: [write()] },
    globPatterns: ['**/*.{html,js,css,wasm,bin,json,txt,svg,png}'],
    globIgnores: ['licences.txt'],
    maximumFileSizeToCacheInBytes: 32 * 1024 * 1024,
  },
  manifest: {
    name: 'Latch',
    short_name: 'Latch',
    description: 'A coding agent that runs wholly in the browser',
    theme_color: '#16171b',
    background_color: '#16171b',
    icons: [
      { src: 'icon-192.png', sizes: '192x192', type: 'image/png' },
      { src: 'icon-512.png', sizes: '512x512', type: 'image/png' },
      { src: 'icon-512.png', sizes: '512x512', type: 'image/png', purpose: 'maskable' },
    ],
  },
})

// Only its origin and path go into the build, since the rest may hold credentials.
const registry = new URL(registryUrl())

export default defineConfig(({ isSsrBuild }) =>
  isSsrBuild
    ? {
        publicDir: false,
        ssr: { noExternal: true },
        build: { outDir: 'dist/cli', license: { fileName: 'licences.md' } },
      }
    : {
        // Relative URLs let one build work under any sub-path.
        base: './',
        plugins: [solid(), guestPrograms([collect()]), devHeaders(), collect(), pwa],
        worker: {
          format: 'es',
          plugins: () => [guestPrograms([collect()]), secretlintWithoutDisk(), collect()],
          // web-tree-sitter has `eval` for a kind of grammar that we do not load. Our content policy forbids it.
          rolldownOptions: { checks: { eval: false, bundlerTimings: false } },
        },
        // For `npm run dev`, which would otherwise reload the page each time that a worker first needs a package.
        optimizeDeps: {
          entries: ['index.html', 'workers/*.ts'],
          // Babel reads it. A build does this by itself.
          rolldownOptions: { transform: { define: { 'process.env': '{}' } } },
        },
        resolve: {
          alias: {
            'node:zlib': fileURLToPath(new URL('src/runtime/shell/zlib.ts', import.meta.url)),
            // For secretlint's rules, one of which silently finds nothing without it.
            'node:path': 'path-browserify',
            // For Babel.
            path: 'path-browserify',
          },
        },
        define: {
          __REGISTRY_URL__: JSON.stringify(registry.origin + registry.pathname),
          // For index.html.
          'import.meta.env.APP_POLICY': JSON.stringify(APP_POLICY),
        },
        build: {
          outDir: 'dist/app',
          target: 'es2024',
          reportCompressedSize: false,
          chunkSizeWarningLimit: 8000,
          rolldownOptions: { checks: { bundlerTimings: false } },
        },
      },
)
