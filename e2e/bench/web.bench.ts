import { test } from '@playwright/test'
import { readableText } from '../../src/reach/web/readable'
import { median, report, timed } from './report'

const SECTION = `<section><h2>Options</h2><p>Some <b>words</b> and <a href="../api">a link</a>, ${'and more words '.repeat(20)}</p>
<pre><code><span class="keyword">const</span> a = 1</code></pre><table><tr><td>size<td>3</table><ul><li>one<li>two</ul></section>`

test('turning a page into text', async () => {
  for (const kilobytes of [50, 500, 5000]) {
    const html = SECTION.repeat((kilobytes * 1000) / SECTION.length)
    const times = []
    for (let run = 0; run < 3; run++)
      times.push(await timed(() => readableText(html, 'https://example.com/')))
    report(`A page of ${kilobytes} kB as text`, median(times), 'ms')
  }
})
