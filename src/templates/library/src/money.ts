/** A whole number, since 0.1 + 0.2 is not 0.3 in floating point. */
export type Cents = number

/** Reads an amount such as `12`, `-0.5` or `1,250.75`. */
export function parseMoney(text: string): Cents {
  const match = /^(-?)(\d+|\d{1,3}(?:,\d{3})+)(?:\.(\d{1,2}))?$/.exec(text.trim())
  if (!match) throw new Error(`"${text}" is not an amount of money`)
  const [, sign, whole, fraction = ''] = match
  return Number(sign + whole.replaceAll(',', '') + fraction.padEnd(2, '0'))
}

export function formatMoney(amount: Cents): string {
  return (amount / 100).toLocaleString('en-US', { minimumFractionDigits: 2 })
}
