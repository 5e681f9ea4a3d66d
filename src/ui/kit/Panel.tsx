import TriangleAlert from 'lucide-solid/icons/triangle-exclamation-point'
import { ErrorBoundary, splitProps, type ComponentProps } from 'solid-js'
import { messageOf } from '../../fs/text'
import { Button } from './Button'
import { Empty } from './Empty'
import styles from './Panel.module.css'

/** A flex column that says so while its lazy child loads, and that fails without taking the page with it. */
export function Panel(props: ComponentProps<'div'> & { name: string }) {
  const [own, rest] = splitProps(props, ['name', 'class', 'children'])
  return (
    <div class={`${styles.panel} ${own.class ?? ''}`} {...rest}>
      <ErrorBoundary
        fallback={(error, reset) => {
          console.error(error)
          return (
            <Empty
              icon={TriangleAlert}
              title={`${own.name} stopped working`}
              action={<Button onClick={reset}>Try again</Button>}
            >
              <p>{messageOf(error)}</p>
              <p>If it happens again, reload the page.</p>
            </Empty>
          )
        }}
      >
        {own.children}
      </ErrorBoundary>
    </div>
  )
}
