import { allocate } from './allocate.js'
import type { Cents } from './money.js'

export interface Expense {
  paidBy: string
  amount: Cents
  /** Each person's weight: `{ Ana: 2, Ben: 1 }` gives Ana two thirds of the cost. */
  shares: Record<string, number>
}

export interface Payment {
  from: string
  to: string
  amount: Cents
}

/** What each person is owed. A debt is negative, and the balances add up to zero. */
export function balances(expenses: Expense[]): Map<string, Cents> {
  const owed = new Map<string, Cents>()
  const credit = (person: string, amount: Cents) => owed.set(person, (owed.get(person) ?? 0) + amount)
  for (const { paidBy, amount, shares } of expenses) {
    credit(paidBy, amount)
    const parts = allocate(amount, Object.values(shares))
    Object.keys(shares).forEach((person, index) => credit(person, -parts[index]))
  }
  return owed
}

/** Payments that clear every balance. The largest debt is paid first, to whoever is owed the most. */
export function settle(owed: Map<string, Cents>): Payment[] {
  const accounts = Array.from(owed, ([person, balance]) => ({ person, balance }))
  const debtors = accounts.filter(({ balance }) => balance < 0).sort((a, b) => a.balance - b.balance)
  const creditors = accounts.filter(({ balance }) => balance > 0).sort((a, b) => b.balance - a.balance)

  const payments: Payment[] = []
  while (debtors.length > 0 && creditors.length > 0) {
    const [debtor, creditor] = [debtors[0], creditors[0]]
    const amount = Math.min(-debtor.balance, creditor.balance)
    payments.push({ from: debtor.person, to: creditor.person, amount })
    debtor.balance += amount
    creditor.balance -= amount
    if (debtor.balance === 0) debtors.shift()
    if (creditor.balance === 0) creditors.shift()
  }
  return payments
}
