import * as z from 'zod'
import { clipMiddle, plural } from '../../fs/text'
import type { WebSearchService } from '../../protocol/web'
import { defineTool } from '../tool'
import { requestTo, UNTRUSTED } from './effects'

const EXCERPT_CHARACTERS = 1500

export const webSearch = defineTool({
  name: 'web_search',
  description: 'Search the web.',
  input: z.object({ query: z.string().trim().min(1) }),
  needs: 'web',
  service: 'web-search',
  async prepare({ query }, context) {
    const web = context.service<WebSearchService>('web-search')
    const endpoint = await web.endpoint()
    return {
      effects: requestTo(endpoint, `send the search to ${endpoint}`),
      async run() {
        const results = await web.search(query)
        const shown = results.map(
          ({ title, url, content }) => `${title}\n${url}\n${clipMiddle(content, EXCERPT_CHARACTERS)}`,
        )
        return {
          text: results.length > 0 ? [UNTRUSTED, ...shown].join('\n\n') : 'No results. Try other words.',
          summary: plural(results.length, 'result'),
        }
      },
    }
  },
})
