import MagicString from 'magic-string'
import { parse, type DefaultTreeAdapterTypes as Dom } from 'parse5'
import { joinPath, basename, dirname } from '../../fs/path'
import { assetUrl, fileAt, type Assets } from './assets'
import type { Outputs } from './bundler'
import type { Setup } from './setup'

/** What a page needs bundled. */
export interface Wanted {
  /** The names of outputs, to paths. All of the page's modules are behind the one named `main`. */
  entries: Record<string, string>
  virtual: Map<string, string>
  imports: Record<string, string>
}

export interface Bundled {
  outputs: Outputs
  /** The URL of a style sheet that goes before the page's own. */
  baseStyle?: string
}

const URL_ATTRIBUTES: Record<string, string[]> = {
  img: ['src', 'srcset'],
  source: ['src', 'srcset'],
  video: ['src', 'poster'],
  audio: ['src'],
  track: ['src'],
  input: ['src'],
  link: ['href'],
  image: ['href'],
}

const CSS_URL = /(?<=\burl\(\s*["']?)[^"'()\s][^"'()]*/gi

/** Rewrites a page so that it refers to what `assets` holds. `script` is applied to each classic script. */
export async function compileHtml(
  setup: Setup,
  assets: Assets,
  path: string,
  bundle: (wanted: Wanted) => Promise<Bundled>,
  script: (code: string) => string,
): Promise<string> {
  const source = await setup.files.text(path)
  const html = new MagicString(source)
  const wanted: Wanted = { entries: {}, virtual: new Map(), imports: {} }
  const modules: string[] = []
  const sheets: { element: Dom.Element; name: string; file: string }[] = []
  let firstModule: number | undefined
  let headEnd: number | undefined

  const url = (written: string) => assetUrl(setup, assets, written.trim(), path)
  function setAttribute(element: Dom.Element, name: string, value: string | undefined): void {
    const at = element.sourceCodeLocation?.attrs?.[name]
    if (!at || value === attribute(element, name)) return
    const quoted = value?.replaceAll('&', '&amp;').replaceAll('"', '&quot;')
    html.overwrite(at.startOffset, at.endOffset, value === undefined ? ' ' : `${name}="${quoted}"`)
  }
  function point(element: Dom.Element, name: string, to: string): void {
    setAttribute(element, name, to)
    setAttribute(element, 'integrity', undefined)
  }

  async function visitScript(element: Dom.Element): Promise<void> {
    const { startOffset, endOffset, startTag } = element.sourceCodeLocation!
    const type = attribute(element, 'type')?.trim().toLowerCase() ?? ''
    const src = attribute(element, 'src')
    const file = src === undefined ? undefined : fileAt(setup, src, path)
    const inline = textRange(element)
    const code = inline ? source.slice(...inline) : ''
    if (type === 'importmap') return void Object.assign(wanted.imports, importMapIn(setup, code, path))
    if (type === 'module' && (file || src === undefined)) {
      const module = file ?? `${path}.${modules.length}.js`
      if (!file) wanted.virtual.set(module, '\n'.repeat(startTag!.endLine - 1) + code)
      modules.push(module)
      firstModule ??= startOffset
      html.remove(startOffset, endOffset)
    } else if (/^$|(java|ecma)script$/.test(type)) {
      if (file) point(element, 'src', assets.made(file, 'js', script(await setup.files.text(file))))
      else if (inline) html.overwrite(...inline, script(code))
    }
  }

  for (const element of elementsIn(parse(source, { sourceCodeLocationInfo: true }))) {
    const { tagName, attrs, sourceCodeLocation } = element
    if (tagName === 'head') headEnd = sourceCodeLocation?.endTag?.startOffset
    if (!sourceCodeLocation) continue
    const isSheet = tagName === 'link' && /\bstylesheet\b/i.test(attribute(element, 'rel') ?? '')
    const sheet = isSheet && fileAt(setup, attribute(element, 'href') ?? '', path)
    const inline = tagName === 'style' && textRange(element)
    if (tagName === 'script') await visitScript(element)
    else if (sheet) sheets.push({ element, name: `sheet${sheets.length}`, file: sheet })
    else if (inline) html.overwrite(...inline, source.slice(...inline).replace(CSS_URL, url))
    else if (
      setup.mode === 'development' &&
      /^content-security-policy$/i.test(attribute(element, 'http-equiv') ?? '')
    ) {
      // It was written for the site's own URLs, and the preview's policy is stricter about the network.
      setAttribute(element, 'http-equiv', undefined)
    } else {
      for (const { name, value } of attrs) {
        if (name === 'style') setAttribute(element, name, value.replace(CSS_URL, url))
        else if (name.startsWith('on')) setAttribute(element, name, script(value))
        else if (URL_ATTRIBUTES[tagName]?.includes(name)) {
          setAttribute(
            element,
            name,
            name === 'srcset' ? value.replace(/(?<=^\s*|,\s*)[^\s,]+/g, url) : url(value),
          )
        }
      }
    }
  }

  for (const { name, file } of sheets) wanted.entries[name] = file
  if (modules.length > 0) {
    const entry = (wanted.entries.main = joinPath(dirname(path), `<${basename(path)}>.js`))
    wanted.virtual.set(entry, modules.map((it) => `import ${JSON.stringify(`file:/${it}`)}\n`).join(''))
  }
  if (Object.keys(wanted.entries).length === 0) return html.toString()

  const { outputs, baseStyle } = await bundle(wanted)
  for (const { element, name, file } of sheets) {
    point(element, 'href', assets.made(file, 'css', outputs.get(`${name}.css`) ?? ''))
  }
  if (firstModule === undefined) return html.toString()
  const style = outputs.get('main.css')
  const styles = [baseStyle, style && assets.made(path, 'css', style)].filter(Boolean)
  html.appendLeft(headEnd ?? firstModule, styles.map((it) => `<link rel="stylesheet" href="${it}">`).join(''))
  html.appendLeft(
    firstModule,
    `<script type="module" src="${assets.made(path, 'js', outputs.get('main.js')!)}"></script>`,
  )
  return html.toString()
}

function* elementsIn(parent: Dom.ParentNode): Generator<Dom.Element> {
  for (const node of parent.childNodes) {
    if (!('tagName' in node)) continue
    yield node
    yield* elementsIn('content' in node ? node.content : node)
  }
}

const attribute = (element: Dom.Element, name: string): string | undefined =>
  element.attrs.find((it) => it.name === name)?.value

function textRange(element: Dom.Element): [start: number, end: number] | undefined {
  const at = element.childNodes[0]?.sourceCodeLocation
  return at ? [at.startOffset, at.endOffset] : undefined
}

/** Exact names only. A target in the project becomes a path from the site's root. */
function importMapIn(setup: Setup, json: string, page: string): Record<string, string> {
  const { imports = {} } = JSON.parse(json) as { imports?: Record<string, string> }
  return Object.fromEntries(
    Object.entries(imports).map(([name, url]) => {
      const file = fileAt(setup, url, page)
      return [name, file ? `file:/${file}` : url]
    }),
  )
}
