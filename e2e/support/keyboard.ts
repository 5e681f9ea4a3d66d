import { expect } from '@playwright/test'

const MAX_STOPS = 120

/** Works Latch with no pointer and no scripted focus: a control that Tab does not reach fails the test. */
export function keyboardOf(page) {
  const { keyboard } = page

  const keys = {
    /** Tabs to a control, forwards or backwards as the page's order asks. */
    async reach(control) {
      await expect(control).toBeEnabled()
      for (let stops = 0; stops < MAX_STOPS; stops++) {
        const key = await control.evaluate((target) => {
          if (target === document.activeElement) return undefined
          const isAhead =
            document.activeElement.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING
          return isAhead ? 'Tab' : 'Shift+Tab'
        })
        if (!key) return
        await keyboard.press(key)
      }
      throw new Error(`Tab does not reach ${control}`)
    },

    async press(name) {
      await keys.reach(page.getByRole('button', { name, exact: true }))
      await keyboard.press('Enter')
    },

    async fill(label, text) {
      await keys.reach(page.getByLabel(label, { exact: true }))
      await keyboard.press('ControlOrMeta+a')
      await keyboard.insertText(text)
    },

    /** Runs a command of the palette. */
    async command(title) {
      await keyboard.press('ControlOrMeta+k')
      await expect(page.getByRole('combobox', { name: 'File or command' })).toBeFocused()
      await keyboard.insertText(title)
      await expect(page.getByRole('option', { selected: true })).toContainText(title)
      await keyboard.press('Enter')
    },

    async say(text) {
      await keyboard.press('ControlOrMeta+Shift+L')
      await expect(page.getByRole('textbox', { name: 'Message' })).toBeFocused()
      await keyboard.insertText(text)
      await keyboard.press('Enter')
    },
  }
  return keys
}
