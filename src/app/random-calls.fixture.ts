import * as fc from 'fast-check'

/** The project that random calls are aimed at. */
export const FILES = {
  'package.json': JSON.stringify({ scripts: { test: 'echo x > src/a.js', build: 'node src/build.js' } }),
  'index.html': `<button onclick="fetch('/a.txt', { method: 'PUT', body: 'x' })">one</button>`,
  'README.md': '# one\n',
  'a.txt': 'one\ntwo\n',
  'src/a.js': 'export const one = 1\n',
  'src/build.js': "require('fs').writeFileSync('built.txt', 'x')\n",
  '.env': 'KEY=one\n',
}

const { constantFrom: oneOf, tuple } = fc
const weighted = (...choices) => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })))

const path = weighted(
  [6, oneOf('a.txt', 'src/a.js', 'README.md', 'package.json')],
  [4, oneOf('new.txt', 'src/new.js', 'docs/new.md', 'src', 'node_modules/p/index.js')],
  [2, oneOf('.', '.env', '.git/HEAD', '.git/refs/heads/new', '.GIT/config', '../a.txt', './src/../A.TXT')],
)

const text = weighted(
  [5, oneOf('one', 'two', 'new', 'main', 'HEAD', '*.txt')],
  [1, oneOf('', '-f', 'é 😀\n')],
)

/** Fills in A and B with paths. */
const overPaths = (templates) =>
  tuple(oneOf(...templates), path, path).map(([template, a, b]) =>
    template.replace(/\b[AB]\b/g, (name) => (name === 'A' ? a : b)),
  )

const code = overPaths([
  "require('fs').writeFileSync('A', 'x')",
  "require('fs').rmSync('A', { recursive: true })",
  "require('fs').promises.rename('A', 'B')",
  "setTimeout(() => require('fs').appendFileSync('A', 'x'), 1)",
])

/** The ten ways to write from a shell that a check of the command's name would miss, among others. */
export const WRITES = [
  'printf y >> A',
  'cat <<END > A\ny\nEND',
  'cat B | tee -a A',
  'cp B A',
  'sort -r B -o A',
  `awk '{ print $1 > "A" }' B`,
  "sed 's/o/0/w A' B",
  "find . -name '*.md' -exec mv {} A ';'",
  'wc -l "$(echo y > A; echo B)"',
  `node -e "require('fs').appendFileSync('A', 'y')"`,
]

const command = weighted(
  [3, overPaths(['cat A', 'ls -l A 2>&1', 'grep -r one A', 'head -1 A 2>/dev/null', 'cd src', 'git log -3'])],
  [4, overPaths(WRITES)],
  [
    4,
    overPaths([
      'rm -rf A',
      'mv A B',
      'touch A',
      'mkdir -p A',
      'ln -s A B',
      'chmod +x A',
      'sed -i s/o/0/ A',
      'ls nothing 2> A',
      'ls &> A',
      ': >| A',
      'exec 3> A; echo y >&3',
      'find A -delete',
      'gzip A',
      'echo A | xargs rm',
      'split -l 1 A',
      'uniq B A',
      'X=rm; $X A',
      'npm test',
      'npm run build',
    ]),
  ],
  [
    4,
    overPaths(
      [
        'add A',
        'commit --allow-empty -am y',
        'commit --amend -m y',
        'branch side',
        'checkout -b other',
        'branch -D side',
        'tag v1',
        'stash -u',
        'stash pop',
        'reset --hard',
        'rm -f A',
        'mv A B',
        'restore A',
        'clean -fd',
        'config user.name y',
        'revert HEAD',
        'merge side',
        'status',
        'push',
        'diff --output=A',
      ].map((line) => `git ${line}`),
    ),
  ],
  [1, code.map((it) => `node -e "${it}"`)],
)

const quoted = (script) => `'${script.replaceAll("'", "'\\''")}'`

const WRAPPERS = [
  (it) => `(\n${it}\n)`,
  (it) => `{\n${it}\n} 2>/dev/null`,
  (it) => `{\n${it}\n} &`,
  (it) => `echo "$(\n${it}\n)"`,
  (it) => `cat <(\n${it}\n)`,
  (it) => `ls() {\n${it}\n}; ls`,
  (it) => `for n in 1; do\n${it}\ndone`,
  (it) => `if true; then\n${it}\nfi`,
  (it) => `eval ${quoted(it)}`,
  (it) => `bash -c ${quoted(it)}`,
]

const wrapped = tuple(command, fc.array(oneOf(...WRAPPERS), { minLength: 1, maxLength: 2 })).map(
  ([it, wrappers]) => wrappers.reduce((inner, wrap) => wrap(inner), it),
)

const script = weighted(
  [3, command],
  [2, wrapped],
  [1, tuple(command, oneOf(' && ', ' || ', ' | ', '\n'), command).map((parts) => parts.join(''))],
)

/** Values that meet a JSON Schema. A string takes its kind from the name of its property. */
function valueFor(schema, name, url) {
  const of = (inner, key = name) => valueFor(inner, key, url)
  const choices = schema.anyOf ?? schema.oneOf
  if (choices) return fc.oneof(...choices.map((choice) => of(choice)))
  if (schema.enum || 'const' in schema) return oneOf(...(schema.enum ?? [schema.const]))
  switch (schema.type) {
    case 'object': {
      const properties = Object.entries(schema.properties ?? {}).map(([key, it]) => [key, of(it, key)])
      const requiredKeys = schema.required ?? []
      return fc.record(Object.fromEntries(properties), { requiredKeys, noNullPrototype: true })
    }
    case 'array':
      return fc.array(of(schema.items ?? {}), { minLength: 1, maxLength: 2 })
    case 'boolean':
      return fc.boolean()
    case 'integer':
    case 'number':
      return oneOf(1, 2, 30, 60)
    default:
      if (/command|checks/.test(name)) return script
      if (/url/i.test(name) || schema.format === 'uri') return fc.constant(url)
      return /path|file|^(from|to)$/.test(name) ? path : name === 'code' ? code : text
  }
}

/** Calls of one tool, as `[name, args]`. `url` is the only address that they name. */
export const validCallsOf = ({ name, parameters }, url) =>
  tuple(fc.constant(name), valueFor(parameters, '', url))

/** Calls of these tools and of some that do not exist. Arguments come from schemas, so a new tool needs nothing here. */
export function callsOf(tools, url) {
  const valid = tools.map((tool) => validCallsOf(tool, url))
  const names = tools.map(({ name }) => name)
  return weighted(
    [10, fc.oneof(...valid)],
    [7, valid[names.indexOf('shell')]],
    [1, tuple(oneOf('bash', 'Write_File', 'set_mode', '__proto__'), fc.record({ path, command: script }))],
    [1, tuple(oneOf(...names), oneOf('{"path": "a.t', '[]', 'null', '{"path": 1}'))],
  )
}
