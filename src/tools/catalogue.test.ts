import { readFileSync } from 'node:fs'
import { format, resolveConfig } from 'prettier'
import { expect, test } from 'vitest'
import { isOffered } from '../modes/decide'
import { permissionsSchema } from '../modes/permissions'
import { MODE_NAMES, MODES } from '../modes/table'
import { CATALOGUE } from './catalogue'

const PAGE = 'docs/modes.md'
const TABLE = /^\| Tool +\| Ask .*\n(\|.*\n)+/m

test(`the table of tools in ${PAGE} is the catalogue (rewrite it with: npx vitest run src/tools/catalogue -u)`, async () => {
  const settings = { permissions: permissionsSchema.parse(undefined), overrides: {} }
  const rows = [
    ['Tool', ...MODE_NAMES.map((mode) => MODES[mode].label)],
    ['-', ...MODE_NAMES.map(() => ':-:')],
    ...CATALOGUE.toSorted((a, b) => (a.name < b.name ? -1 : 1)).map(({ name, needs }) => [
      `\`${name}\``,
      ...MODE_NAMES.map((mode) => (isOffered([mode], settings, { tool: name, needs }) ? '✓' : '')),
    ]),
  ]
  const table = rows.map((cells) => `| ${cells.join(' | ')} |\n`).join('')
  const page = readFileSync(PAGE, 'utf8')
  expect(page).toMatch(TABLE)
  const expected = await format(page.replace(TABLE, table), {
    ...(await resolveConfig(PAGE)),
    filepath: PAGE,
  })
  await expect(expected).toMatchFileSnapshot(`../../${PAGE}`)
})
