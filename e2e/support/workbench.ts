import AxeBuilder from '@axe-core/playwright'
import { expect, test as base } from './latch'
import { zipOf } from './zip'

/** The screen around the chat. */
export function workbenchOf(page) {
  const bench = {
    editor: page.getByRole('textbox', { name: 'Editor' }),
    row: (name) => page.getByRole('treeitem', { name, exact: true }),
    tab: (name) => page.getByRole('tab', { name, exact: true }),
    item: (name) => page.getByRole('menuitem', { name, exact: true }),
    palette: page.getByRole('combobox', { name: 'File or command' }),

    /** Opens the app with a project of these files, and no model. */
    async start(files, name = 'project.zip') {
      await page.goto('./')
      await page
        .getByLabel('Import zip')
        .setInputFiles({ name, mimeType: 'application/zip', buffer: zipOf(files) })
      await expect(page.getByRole('textbox', { name: 'Message' })).toBeVisible()
    },

    async goTo(text) {
      await page.keyboard.press('ControlOrMeta+p')
      await bench.palette.fill(text)
      await page.keyboard.press('Enter')
    },

    /** Opens a text file, with the cursor at its start. */
    async edit(path) {
      await bench.goTo(path)
      await expect(page.getByRole('tab', { selected: true }).and(page.getByTitle(path))).toBeVisible()
      await expect(bench.editor).toBeFocused()
    },

    saved: () => expect(page.locator('[data-status=unsaved], [data-status=failed]')).toHaveCount(0),

    async isAccessible() {
      const { violations } = await new AxeBuilder({ page }).analyze()
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join('\n')}`)).toEqual([])
    },
  }
  return bench
}

export const test = base.extend({ bench: ({ page }, use) => use(workbenchOf(page)) })

export { call, expect } from './latch'
