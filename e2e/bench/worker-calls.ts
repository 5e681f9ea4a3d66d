/** Times each call to a worker, from the page. */
export function timeWorkerCalls() {
  window.calls = []
  window.Worker = class extends Worker {
    postMessage(message, transfer) {
      const [job, start] = [message.a?.[0]?.at?.(-1), performance.now()]
      const onAnswer = ({ data }) => {
        if (data.t !== 's' || data.i !== message.i) return
        this.removeEventListener('message', onAnswer)
        window.calls.push({ job, ms: performance.now() - start })
      }
      if (job) this.addEventListener('message', onAnswer)
      super.postMessage(message, transfer)
    }
  }
}

export async function takeTimes(page, job) {
  await page.waitForFunction((name) => window.calls.some((it) => it.job === name), job, { timeout: 120_000 })
  return (await page.evaluate(() => window.calls.splice(0))).flatMap((it) => (it.job === job ? [it.ms] : []))
}
