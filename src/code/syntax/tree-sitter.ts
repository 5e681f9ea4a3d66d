// Lezer's grammars for these languages reject valid code, such as Python's bare `yield`.
import { Language, Parser, type Node } from 'web-tree-sitter'
import { unexpected, type Fault } from '../problem'
import type { Grammar } from './grammar'

const LANGUAGES = {
  py: {
    wasm: new URL(
      '../../../node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm',
      import.meta.url,
    ),
    symbols: 'function_definition class_definition',
  },
  go: {
    wasm: new URL('../../../node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-go.wasm', import.meta.url),
    symbols: 'function_declaration method_declaration type_spec const_spec',
  },
  rs: {
    wasm: new URL(
      '../../../node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm',
      import.meta.url,
    ),
    symbols:
      'function_item function_signature_item struct_item enum_item trait_item impl_item mod_item type_item const_item macro_definition',
  },
  java: {
    wasm: new URL(
      '../../../node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-java.wasm',
      import.meta.url,
    ),
    symbols:
      'class_declaration interface_declaration enum_declaration record_declaration method_declaration constructor_declaration',
  },
}

type Suffix = keyof typeof LANGUAGES

const runtime = Parser.init()
const parsers: Partial<Record<Suffix, Promise<Parser>>> = {}

export async function treeSitterGrammar(suffix: Suffix): Promise<Grammar> {
  const { wasm, symbols } = LANGUAGES[suffix]
  const parser = await (parsers[suffix] ??= runtime.then(async () =>
    new Parser().setLanguage(await Language.load(wasm)),
  ))

  function read<Result>(text: string, job: (root: Node) => Result): Result {
    const tree = parser.parse(text)!
    try {
      return job(tree.rootNode)
    } finally {
      tree.delete()
    }
  }

  return {
    // Go ends a statement at a line end, which a file's last line may lack.
    faults: (text) => read(`${text}\n`, (root) => faultsUnder(root, text)),
    symbols: (text) =>
      read(text, (root) =>
        root.descendantsOfType(symbols.split(' ')).map((node) => ({
          name: (node.childForFieldName('name') ?? node.childForFieldName('type'))?.text ?? '',
          kind: node.type.split('_')[0]!,
          from: node.startIndex,
          to: node.endIndex,
        })),
      ),
  }
}

function faultsUnder(node: Node, text: string): Fault[] {
  const [from, to] = [Math.min(node.startIndex, text.length), Math.min(node.endIndex, text.length)]
  if (node.isMissing) return [{ from, to, message: `Syntax error: "${node.type}" expected.` }]
  if (!node.hasError) return []
  const inside = node.children.flatMap((child) => faultsUnder(child, text))
  return inside.length > 0 ? inside : [unexpected(text, from, to)]
}
