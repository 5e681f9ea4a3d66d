import * as z from 'zod'
import { plural } from '../../fs/text'
import type { WebService } from '../../protocol/web'
import { defineTool } from '../tool'
import { requestTo, UNTRUSTED } from './effects'

const PART_CHARACTERS = 20_000

export const readWebPage = defineTool({
  name: 'read_web_page',
  description: 'Read a URL as text.',
  input: z.object({ url: z.string(), offset: z.int().min(0).optional() }),
  needs: 'web',
  service: 'web',
  async prepare({ url: written, offset = 0 }, context) {
    const web = context.service<WebService>('web')
    const { url, through } = await web.check(written)
    const detour = through ? ` (through ${through}, if the browser cannot read it)` : ''
    return {
      effects: requestTo(url, `request ${url}${detour}`),
      async run() {
        const { text, length } = await web.read(url, offset, PART_CHARACTERS)
        const size = plural(length, 'character')
        if (length === 0)
          return { text: 'The page has no text. It may need JavaScript to show any.', summary: 'empty' }
        if (offset >= length) throw new Error(`The page has only ${size}.`)
        const end = offset + text.length
        const more = end < length ? [`[The page has ${size}. Go on with offset ${end}.]`] : []
        return { text: [UNTRUSTED, text, ...more].join('\n\n'), summary: size }
      },
    }
  },
})
