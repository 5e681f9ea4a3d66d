export async function openSettingsSection(page, title) {
  await page.getByRole('button', { name: 'Settings', exact: true }).click()
  const dialog = page.getByRole('dialog', { name: 'Settings' })
  await dialog.getByRole('navigation').getByRole('button', { name: title, exact: true }).click()
  return dialog
}

/** Opens a section of Settings, lets `change` work in its dialog, and closes it. */
export async function inSettings(page, section, change) {
  const dialog = await openSettingsSection(page, section)
  await change(dialog)
  await dialog.getByRole('button', { name: 'Close', exact: true }).click()
}

/** For a field that is saved on leaving it. */
export const typeSetting = (page, section, label, value) =>
  inSettings(page, section, async (dialog) => {
    await dialog.getByLabel(label).fill(value)
    await dialog.getByLabel(label).press('Tab')
  })
