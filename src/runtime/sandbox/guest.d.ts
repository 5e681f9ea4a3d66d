/** A module and all that it imports, as the text of one classic script. */
declare module '*?guest' {
  const program: string
  export default program
}

/** In a program that `openSandbox` runs, its end of the link. */
declare const sandboxPort: MessagePort
