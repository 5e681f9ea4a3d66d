import * as z from 'zod/mini'
import type { Invocation, OnOutput } from './engine'
import { defineSetting } from './setting'

/** Left unset, it is the one that the app was built with. */
export const registrySetting = defineSetting({
  name: 'registry',
  scope: 'device',
  schema: z.optional(z.url({ protocol: /^https?$/ })),
})

/** In Cache Storage: package metadata and tarballs, shared by all projects. */
export const PACKAGE_CACHE = 'packages'

/** The installer's worker. */
export interface PackagesApi {
  npm(
    invocation: Invocation,
    access: MessagePort,
    registry: string,
    onOutput: OnOutput,
    onContact: () => void,
  ): Promise<number>
}
