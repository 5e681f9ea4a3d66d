declare module 'babel-preset-solid' {
  const preset: () => object
  export default preset
}
