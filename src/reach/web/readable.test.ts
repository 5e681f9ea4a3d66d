import { expect, test } from 'vitest'
import { readableText } from './readable'

const read = (html) => readableText(html, 'https://example.com/docs/page')

test('headings, lists, tables and code keep their shape', () => {
  const html = `<h2>Use <a href="#use">it</a></h2><ul><li>one<li>two</ul>
    <table><tr><th>Name<th>Default<tr><td>size<td>3</table><pre><code>if (a &lt; b) {\r\n  <b>go</b>()\r\n}</code></pre>`
  expect(read(html)).toBe(
    '## Use it\n\n * one\n * two\n\nName | Default |\nsize | 3 |\n\n```\nif (a < b) {\n  go()\n}\n```',
  )
})

test('a page with a main part is that part, without scripts or menus', () => {
  const html =
    '<header>Logo</header><main><nav>Menu</nav><script>run()</script><p>Text<p hidden>Unseen</main>'
  expect(read(html)).toBe('Text')
})

test('links are absolute', () => {
  expect(read('<a href="next">Next</a> <a href="/">Home</a>')).toBe(
    'Next [https://example.com/docs/next] Home [https://example.com/]',
  )
})

test('very deep nesting is cut off, and the rest of the page is read', () => {
  expect(read(`${'<div>'.repeat(5000)}deep${'</div>'.repeat(5000)}<p>After`)).toMatch(/After$/)
})

test.each([
  ['tags that are never closed', '<div>'.repeat(1_000_000)],
  ['stray end tags deep inside others', '<b>'.repeat(3000) + '</i>'.repeat(1_000_000)],
])('a page of %s is read up to them, and says so', (_, tags) => {
  expect(read(`<p>Before</p>${tags}`)).toMatch(/^Before\n.*nested too deeply to read\.\]$/s)
})

test('a long page that leaves out optional end tags is read to its end', () => {
  expect(read(`${'<p>Text<br><img>'.repeat(20_000)}<p>End`)).toMatch(/End$/)
})
