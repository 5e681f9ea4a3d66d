import { attempt } from '../kit/toast'
import { SIZES, type Layout, type Resizable } from './layout'
import styles from './Workbench.module.css'

const STEP = 24

/** Sits on the inner edge of its parent, the panel that it resizes. */
export function Splitter(props: { layout: Layout; area: Resizable; label: string }) {
  let handle!: HTMLDivElement
  const isHorizontal = () => props.area === 'dock'
  const position = (event: PointerEvent) => (isHorizontal() ? event.clientY : event.clientX)
  const measure = () => handle.parentElement![isHorizontal() ? 'offsetHeight' : 'offsetWidth']
  const move = (from: number, by: number) =>
    props.layout.resize(props.area, from + (props.area === 'side' ? by : -by))
  const save = () => void attempt(props.layout.saveSizes)
  let grabbed = { size: 0, at: 0 }
  return (
    <div
      ref={handle}
      class={styles.splitter}
      data-area={props.area}
      role="separator"
      tabindex={0}
      aria-label={props.label}
      aria-orientation={isHorizontal() ? 'horizontal' : 'vertical'}
      aria-valuenow={props.layout.size(props.area)}
      aria-valuemin={SIZES[props.area].min}
      aria-valuemax={SIZES[props.area].max}
      onPointerDown={(event) => {
        event.preventDefault()
        handle.setPointerCapture(event.pointerId)
        grabbed = { size: measure(), at: position(event) }
      }}
      onPointerMove={(event) => {
        if (handle.hasPointerCapture(event.pointerId)) move(grabbed.size, position(event) - grabbed.at)
      }}
      onLostPointerCapture={save}
      onDblClick={() => {
        props.layout.resize(props.area, SIZES[props.area].usual)
        save()
      }}
      onKeyDown={(event) => {
        const by = { ArrowLeft: -STEP, ArrowUp: -STEP, ArrowRight: STEP, ArrowDown: STEP }[event.key]
        if (!by) return
        move(measure(), by)
        save()
      }}
    />
  )
}
