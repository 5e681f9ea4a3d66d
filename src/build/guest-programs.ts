import { rolldown, type Plugin as BundlePlugin } from 'rolldown'
import type { Plugin } from 'vite'
import { nodeShims } from './node-shims.ts'

const SUFFIX = '?guest'

/** Turns `import program from './name.ts?guest'` into the text of one script, to post into the sandbox. */
export function guestPrograms(plugins: BundlePlugin[]): Plugin {
  return {
    name: 'latch:guest-programs',
    enforce: 'pre',
    load: {
      filter: { id: /\?guest$/ },
      async handler(id) {
        const bundle = await rolldown({
          input: id.slice(0, -SUFFIX.length),
          platform: 'browser',
          plugins: [nodeShims(), ...plugins],
          transform: { target: 'es2024' },
        })
        const { output } = await bundle.generate({ format: 'iife', minify: true, codeSplitting: false })
        for (const file of await bundle.watchFiles) this.addWatchFile(file)
        await bundle.close()
        return { code: `export default ${JSON.stringify(output[0].code)}`, moduleType: 'js' }
      },
    },
  }
}
