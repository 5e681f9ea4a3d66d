import { isReadOnly, type ModeChoice } from '../../modes/table'
import { createFact, type Fact } from '../../protocol/fact'

/** The user's choice of mode. It lives in memory alone, so a reload clears it. */
export interface ModeStore {
  choice: Fact<ModeChoice>
  /** Only a control that the user works may call this. */
  choose(choice: ModeChoice): void
  /** Leaves a read-only mode for the choice before it. */
  backToNormal(): void
  /** Auto-approve, for this page load. */
  yolo: Fact<boolean>
  setYolo(on: boolean): void
  /** Ask's quick answer. */
  quick(): boolean
  setQuick(on: boolean): void
}

export function createModeStore(initial: ModeChoice): ModeStore {
  const writes = (choice: ModeChoice) => choice === 'auto' || !isReadOnly(choice)
  const [choice, setChoice] = createFact(initial)
  const [yolo, setYolo] = createFact(false)
  const [quick, setQuick] = createFact(false)
  let normal = writes(initial) ? initial : 'auto'
  return {
    choice,
    choose(next) {
      if (writes(next)) normal = next
      setChoice(next)
    },
    backToNormal: () => setChoice(normal),
    yolo,
    setYolo,
    quick,
    setQuick,
  }
}
