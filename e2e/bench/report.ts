export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]

export const median = (values) => percentile(values, 0.5)

export async function timed(job) {
  const start = performance.now()
  await job()
  return performance.now() - start
}

/** Prints one figure, with its target or the figure that it is compared with. */
export function report(what, value, unit, beside = '') {
  const figure = `${value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 })} ${unit}`
  console.log(`${what.padEnd(66)}${figure.padStart(16)}   ${beside}`)
}
