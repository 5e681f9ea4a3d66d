/** Opens a section of Settings, lets `change` work in its dialog, and closes it. */
export async function inSettings(page, section, change) {
  await page.getByRole('button', { name: 'Settings', exact: true }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByRole('button', { name: section, exact: true }).click()
  await change(dialog)
  await page.keyboard.press('Escape')
}

/** For a field that is saved on leaving it. */
export const typeSetting = (page, section, label, value) =>
  inSettings(page, section, async (dialog) => {
    await dialog.getByLabel(label).fill(value)
    await dialog.getByLabel(label).press('Tab')
  })
