import type { Cents } from './money.js'

/**
 * Divides an amount in proportion to the weights. The parts always add up to the amount: the cents that
 * rounding leaves over go to the parts that lost the most by it.
 */
export function allocate(amount: Cents, weights: number[]): Cents[] {
  const total = sum(weights)
  if (total <= 0 || weights.some((weight) => weight < 0)) {
    throw new Error('Weights cannot be negative, and one must be above zero')
  }
  const exact = weights.map((weight) => (amount * weight) / total)
  const parts = exact.map(Math.floor)
  const byLoss = [...parts.keys()].sort((a, b) => exact[b] - parts[b] - (exact[a] - parts[a]))
  for (const index of byLoss.slice(0, amount - sum(parts))) parts[index] += 1
  return parts
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0)
}
