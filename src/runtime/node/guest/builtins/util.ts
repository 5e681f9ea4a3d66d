import { diffArrays } from 'diff'
import { format, formatWithOptions, inspect, stripVTControlCharacters } from 'node-inspect-extracted'
import { inherits, MIMEParams, MIMEType } from 'unenv/node/util'
import { parseEnv } from '../../../env-file'
import { checkCallback, nodeError, refusing } from '../errors'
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

function codesOf(style: string): [open: number | string, close: number] {
  if (/^#([\da-f]{3}){1,2}$/i.test(style)) {
    const channels = style.match(style.length === 4 ? /\w/g : /\w\w/g)!
    return [`38;2;${channels.map((it) => parseInt(it.padEnd(2, it), 16)).join(';')}`, 39]
  }
  const codes = Reflect.get(inspect.colors, style)
  if (codes) return codes
  throw nodeError(
    'ERR_INVALID_ARG_VALUE',
    `The argument 'format' is not a style. Received '${style}'`,
    TypeError,
  )
}

export function styleText(styles: string | string[], text: string, { validateStream = true } = {}): string {
  const codes = [styles]
    .flat()
    .filter((style) => style !== 'none')
    .map(codesOf)
  if (validateStream && !showsColour()) return text
  return codes.reduceRight((styled, [open, close]) => `\x1b[${open}m${styled}\x1b[${close}m`, text)
}

function diff(actual: string | string[], expected: string | string[]): [number, string][] {
  if (actual === expected) return []
  const items = (it: string | string[]) => (typeof it === 'string' ? it.split('') : it)
  return diffArrays(items(actual), items(expected)).flatMap(({ added, removed, value }) =>
    value.map((item): [number, string] => [Number(removed) - Number(added), item]),
  )
}

/** What the other shims need as they load. `builtins` adds the members that need them in turn. */
export const util = {
  ...refusing('util', 'use this function', 'debounce getCallSites throttle'),
  diff,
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
