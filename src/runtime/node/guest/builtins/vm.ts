import { evaluateScript } from '../stack'

type Options = string | { filename?: string }

const contexts = new WeakSet<object>()

function evaluate(code: string, options: Options = {}): unknown {
  const file = (typeof options === 'string' ? options : options.filename) ?? '[vm]'
  return evaluateScript(file, code, { source: code, locate: (position) => position })
}

/** A context has its own variables, but shares `Object`, `Array` and the rest with the program. */
function runInContext(code: string, context: object = {}): unknown {
  const isLanguageGlobal = (name: PropertyKey) =>
    /^([A-Z]|undefined$|is|parse|(en|de)code)/.test(String(name))
  const scope: object = new Proxy(context, {
    has: (_, name) =>
      name in context ||
      !(name === 'eval' || name === '$code' || (name in globalThis && isLanguageGlobal(name))),
    get: (_, name) => (name === 'globalThis' ? scope : Reflect.get(context, name)),
  })
  const run = evaluate('(function ($scope, $code) { with ($scope) return eval($code) })') as (
    ...args: unknown[]
  ) => unknown
  return run.call(scope, scope, code)
}

export const vm = {
  runInThisContext: evaluate,
  runInContext,
  runInNewContext: runInContext,
  createContext: (context: object = {}) => (contexts.add(context), context),
  isContext: (value: object) => contexts.has(value),
  compileFunction: (code: string, parameters: string[] = []) =>
    evaluate(`(function (${parameters.join()}) {${code}\n})`),
  Script: function (code: string, options?: Options) {
    const inContext = (context?: object) => runInContext(code, context)
    return {
      runInThisContext: () => evaluate(code, options),
      runInContext: inContext,
      runInNewContext: inContext,
    }
  },
}
