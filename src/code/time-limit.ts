/** The job's result, or undefined if it takes longer than `ms`. The job itself goes on. */
export async function within<Result>(ms: number, job: Promise<Result>): Promise<Result | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined
  try {
    return await Promise.race([
      job,
      new Promise<undefined>((done) => (timer = setTimeout(done, ms, undefined))),
    ])
  } finally {
    clearTimeout(timer)
  }
}
