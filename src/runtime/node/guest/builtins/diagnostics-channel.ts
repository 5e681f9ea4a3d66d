import * as diagnostics from 'unenv/node/diagnostics_channel'
import { refusing } from '../errors'

const untraced = (job: (...args: unknown[]) => unknown, _: unknown, self: unknown, ...args: unknown[]) =>
  job.apply(self, args)

/** Loggers and frameworks trace their calls whether or not anyone listens. Here nobody can. */
const tracingChannel = () => ({
  ...refusing('tracingChannel', 'trace calls', 'subscribe'),
  hasSubscribers: false,
  traceSync: untraced,
  tracePromise: untraced,
  traceCallback: (job: () => unknown, _: number, context: unknown, self: unknown, ...args: unknown[]) =>
    untraced(job, context, self, ...args),
})

export const diagnosticsChannel = { ...diagnostics, tracingChannel }
