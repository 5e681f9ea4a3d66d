import type { Parser, SyntaxNode, Tree } from '@lezer/common'
import { parser as script } from '@lezer/javascript'
import { parser as python } from '@lezer/python'
import type { Fault } from '../problem'

interface Pattern {
  /** Counts where it starts in code, and not in a comment or a string. */
  finds: RegExp
  /** If so, a constant string right after the match is harmless. */
  unlessConstant?: boolean
  /** What the file must also mention. */
  beside?: RegExp
  message: string
}

const SQL = String.raw`\s*(select\s[^\n]{1,300}?\sfrom|insert\s+into|update\s+\S{1,100}\s+set|delete\s+from)\s`

const SAYS = {
  code: 'runs text as code (CWE-95)',
  html: 'puts text in a page as HTML (CWE-79)',
  shell: 'gives a shell a command that is put together at run time (CWE-78)',
  sql: 'builds SQL from text and not with parameters (CWE-89)',
  tls: 'turns off the check of TLS certificates (CWE-295)',
  hash: 'uses MD5 or SHA-1, which must not guard passwords or signatures (CWE-328)',
  objects: 'loads data in a format that can run code (CWE-502)',
}

const sink = (finds: RegExp, message: string, beside?: RegExp): Pattern => ({
  finds,
  message,
  beside,
  unlessConstant: true,
})

const IN_SCRIPTS: Pattern[] = [
  sink(/(?<![\w$.])((window|globalThis|self)\.)?eval\(\s*/g, SAYS.code),
  { finds: /\bnew Function\(/g, message: SAYS.code },
  sink(/\.runIn(New|This)?Context\(\s*/g, SAYS.code),
  sink(/\b(inner|outer)HTML\s*\+?=(?!=)\s*(\{\s*)?/g, SAYS.html),
  sink(/\b__html\s*:\s*/g, SAYS.html),
  sink(/(\.insertAdjacentHTML\([^,]{1,40},|\bdocument\.write(ln)?\()\s*/g, SAYS.html),
  sink(/((?<![\w$.])exec|\b(cp|child_?process)\.exec|\bexecSync)\(\s*/gi, SAYS.shell, /child_process/),
  { finds: /\bshell\s*:\s*true\b/g, message: SAYS.shell, beside: /child_process|execa/ },
  sink(
    new RegExp(String.raw`\.(query|execute|exec|run|prepare|raw|all|get)\(\s*(?=['"\x60]${SQL})`, 'gi'),
    SAYS.sql,
  ),
  sink(/\.\$(query|execute)RawUnsafe\(\s*/g, SAYS.sql),
  {
    finds: /\brejectUnauthorized\s*:\s*false\b|\bNODE_TLS_REJECT_UNAUTHORIZED\s*=\s*['"]?0/g,
    message: SAYS.tls,
  },
  { finds: /\bcreateHash\(\s*['"](md5|sha-?1)['"]/gi, message: SAYS.hash },
]

const IN_PYTHON: Pattern[] = [
  sink(/(?<![\w.]|def )(eval|exec)\(\s*/g, SAYS.code),
  sink(/\bmark_safe\(\s*/g, SAYS.html),
  sink(/\bos\.(system|popen)\(\s*/g, SAYS.shell),
  { finds: /\bshell\s*=\s*True\b/g, message: SAYS.shell },
  sink(new RegExp(String.raw`\.execute(many)?\(\s*(?=f?['"]{1,3}${SQL})`, 'gi'), SAYS.sql),
  { finds: /\bverify\s*=\s*False\b|\b_create_unverified_context\(/g, message: SAYS.tls },
  { finds: /\bhashlib\.(md5|sha1)\(/g, message: SAYS.hash },
  {
    finds: /\b(pickle|marshal)\.loads?\(|\byaml\.(unsafe_load\(|load\((?![^\n]{0,200}Safe))/g,
    message: SAYS.objects,
  },
]

const LANGUAGES: { files: RegExp; parser: Parser; patterns: Pattern[] }[] = [
  { files: /\.[cm]?ts$/i, parser: script.configure({ dialect: 'ts' }), patterns: IN_SCRIPTS },
  { files: /\.([cm]?js|[jt]sx)$/i, parser: script.configure({ dialect: 'ts jsx' }), patterns: IN_SCRIPTS },
  { files: /\.py$/i, parser: python, patterns: IN_PYTHON },
]

/** A file is parsed only once a pattern matches its text, which few do. */
export function unsafeCodeIn(path: string, text: string): Fault[] {
  const language = LANGUAGES.find(({ files }) => files.test(path))
  if (!language) return []
  let tree: Tree | undefined
  return language.patterns
    .filter(({ beside }) => beside?.test(text) ?? true)
    .flatMap(({ finds, unlessConstant, message }) =>
      [...text.matchAll(finds)].flatMap(({ index: from, 0: { length } }) => {
        tree ??= language.parser.parse(text)
        const to = from + length
        const isProse = /Comment$|String$|^(RegExp|JSXText)$/.test(tree.resolveInner(from, 1).name)
        return isProse || (unlessConstant && isConstant(expressionAt(tree, to))) ? [] : { from, to, message }
      }),
    )
}

function expressionAt(tree: Tree, position: number): SyntaxNode {
  let node = tree.resolveInner(position, 1)
  while (node.parent?.from === position) node = node.parent
  return node
}

function isConstant(node: SyntaxNode): boolean {
  if (node.name === 'TemplateString') return !node.getChild('Interpolation')
  return /^(String|ContinuedString|JSXAttributeValue)$/.test(node.name) && !node.getChild('FormatString')
}
