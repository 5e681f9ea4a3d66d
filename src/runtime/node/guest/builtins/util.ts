import { format, formatWithOptions, inspect, stripVTControlCharacters } from 'node-inspect-extracted'
import { inherits, MIMEParams, MIMEType } from 'unenv/node/util'
import { parseEnv } from '../../../env-file'
import { checkCallback, nodeError } from '../errors'
import { nextTick } from '../event-loop'
import { process } from './process'
import { types } from './util-types'

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown

const custom = Symbol.for('nodejs.util.promisify.custom')

function promisify(original: AnyFunction & { [custom]?: AnyFunction }): AnyFunction {
  checkCallback(original)
  return (
    original[custom] ??
    function (...args) {
      return new Promise((resolve, reject) => {
        original.call(this, ...args, (error: unknown, value: unknown) =>
          error ? reject(error) : resolve(value),
        )
      })
    }
  )
}

function callbackify(original: (...args: unknown[]) => Promise<unknown>): AnyFunction {
  return function (...args) {
    const callback = args.pop() as AnyFunction
    original.apply(this, args).then(
      (value) => nextTick(callback, null, value),
      (error) =>
        nextTick(
          callback,
          error || nodeError('ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'),
        ),
    )
  }
}

export const showsColour = (): boolean => Boolean(process.env.FORCE_COLOR) && process.env.FORCE_COLOR !== '0'

export function styleText(styles: string | string[], text: string): string {
  if (!showsColour()) return text
  return [styles].flat().reduce((styled, style) => {
    const [open, close] = Reflect.get(inspect.colors, style)
    return `\x1b[${open}m${styled}\x1b[${close}m`
  }, text)
}

/** What the other shims need as they load. `builtins` adds the members that need them in turn. */
export const util = {
  format,
  formatWithOptions,
  inspect,
  stripVTControlCharacters,
  styleText,
  inherits,
  promisify: Object.assign(promisify, { custom }),
  callbackify,
  parseEnv,
  deprecate: (original: AnyFunction) => original,
  debuglog: () => Object.assign(() => {}, { enabled: false }),
  isArray: Array.isArray,
  toUSVString: (text: string) => text.toWellFormed(),
  _extend: Object.assign,
  types,
  TextDecoder,
  TextEncoder,
  MIMEParams,
  MIMEType,
}

/** The shims `require` this file. */
export { util as 'module.exports' }
