const TYPED_ARRAYS =
  'Int8 Int16 Int32 Uint8 Uint8Clamped Uint16 Uint32 Float16 Float32 Float64 BigInt64 BigUint64'
const NAMED_BY_TAG =
  'ArrayBuffer SharedArrayBuffer DataView Date RegExp Map Set WeakMap WeakSet Promise CryptoKey'
const BOXES = ['Number', 'String', 'Boolean', 'BigInt', 'Symbol']

const tagged =
  (...tags: string[]) =>
  (value: unknown): boolean =>
    Object(value) === value &&
    tags.includes(Object.prototype.toString.call(value).slice('[object '.length, -1))

const kinds = [...NAMED_BY_TAG.split(' '), ...TYPED_ARRAYS.split(' ').map((it) => `${it}Array`)]

/** `util.types`. Node asks V8, which a script cannot, so these go by a value's tag. */
export const types = {
  ...Object.fromEntries(kinds.map((kind) => [`is${kind}`, tagged(kind)])),
  ...Object.fromEntries(BOXES.map((box) => [`is${box}Object`, tagged(box)])),
  isBoxedPrimitive: tagged(...BOXES),
  isAnyArrayBuffer: tagged('ArrayBuffer', 'SharedArrayBuffer'),
  isArrayBufferView: ArrayBuffer.isView,
  isTypedArray: (value: unknown) => ArrayBuffer.isView(value) && !(value instanceof DataView),
  isArgumentsObject: tagged('Arguments'),
  isAsyncFunction: tagged('AsyncFunction', 'AsyncGeneratorFunction'),
  isGeneratorFunction: tagged('GeneratorFunction', 'AsyncGeneratorFunction'),
  isGeneratorObject: tagged('Generator', 'AsyncGenerator'),
  isMapIterator: tagged('Map Iterator'),
  isSetIterator: tagged('Set Iterator'),
  isModuleNamespaceObject: tagged('Module'),
  isNativeError: tagged('Error'),
  isProxy: () => false,
  isExternal: () => false,
  isKeyObject: () => false,
}
