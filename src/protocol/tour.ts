import * as z from 'zod/mini'
import { defineSetting } from './setting'

/** The id of the project in which the tour is under way. */
export const tourSetting = defineSetting({ name: 'tour', scope: 'device', schema: z.optional(z.string()) })
