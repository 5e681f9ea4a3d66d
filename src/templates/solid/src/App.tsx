import { createSignal } from 'solid-js'

export function App() {
  const [count, setCount] = createSignal(0)
  return (
    <main>
      <img src="/icon.svg" alt="" width="40" height="40" />
      <h1>Hello, Solid</h1>
      <button onClick={() => setCount((last) => last + 1)}>Count is {count()}</button>
      <p>
        Edit <code>src/App.tsx</code>, and this page refreshes.
      </p>
    </main>
  )
}
