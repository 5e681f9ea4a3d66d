export function finished(work) {
  for (;;) {
    const { done, value } = work.next()
    if (done) return value
  }
}
