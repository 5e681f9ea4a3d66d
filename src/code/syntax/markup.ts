import type { SyntaxNode } from '@lezer/common'
import { parser as cssParser } from '@lezer/css'
import { parser as htmlParser } from '@lezer/html'
import type { Grammar } from './grammar'
import { faultsIn, spansIn } from './lezer'

export const css: Grammar = {
  faults: (text) => faultsIn(cssParser.parse(text), text),
  symbols: (text) =>
    spansIn(cssParser.parse(text), (node) => {
      const body = node.getChild('Block') ?? node.getChild('KeyframeList')
      const name = body && text.slice(node.from, body.from).replace(/\s+/g, ' ').trim()
      return name ? { name, kind: 'rule' } : undefined
    }),
}

export const html: Grammar = {
  faults(text) {
    const tree = htmlParser.parse(text)
    const strays = spansIn(tree, ({ name, from, to }) =>
      name === 'MismatchedCloseTag' ? { name: text.slice(from, to), kind: 'tag' } : undefined,
    )
    // HTML lets many end tags be left out, which the parser marks with an empty error.
    const isEndTagLeftOut = (at: number) =>
      tree.resolveInner(at, -1).name !== 'AttributeValue' &&
      text.lastIndexOf('<', at - 1) <= text.lastIndexOf('>', at - 1)
    return [
      ...faultsIn(tree, text).filter(({ from, to }) => from < to || !isEndTagLeftOut(from)),
      ...strays.map(({ name, from, to }) => ({ from, to, message: `${name} closes no open element.` })),
    ]
  },
  symbols(text) {
    const read = (node: SyntaxNode | null | undefined) => (node ? text.slice(node.from, node.to) : '')
    return spansIn(htmlParser.parse(text), (node) => {
      const tag = node.name === 'Element' ? node.firstChild : undefined
      const id = tag?.getChildren('Attribute').find((it) => read(it.firstChild).toLowerCase() === 'id')
      return (
        id && {
          name: `${read(tag?.getChild('TagName'))}#${read(id.lastChild).replace(/["']/g, '')}`,
          kind: 'element',
        }
      )
    })
  },
}
