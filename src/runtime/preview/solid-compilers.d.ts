declare module '@solidjs/babel-plugin' {
  const plugin: () => object
  export default plugin
}

declare module 'babel-plugin-jsx-dom-expressions' {
  const plugin: () => object
  export default plugin
}
