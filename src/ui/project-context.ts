import type { Extension } from '@codemirror/state'
import { createContext, createMemo, mapArray, onCleanup, useContext, type Component } from 'solid-js'
import type { Card } from '../chat/card'
import type { EntryOf } from '../chat/entry'
import type { PlanState } from '../chat/plan'
import type { Tree } from '../fs/tree'
import type { Chats } from '../protocol/conversation'
import type { Access } from '../protocol/files'
import type { TextSearch } from '../protocol/search'
import type { Settings } from '../protocol/setting'
import type { ProjectInfo } from '../protocol/workspace'
import type { View } from './app-context'
import type { Desk } from './stores/desk'

/** The project on screen, as one of its working copies has it. Every getter is reactive. */
export interface OpenProject {
  id: string
  info(): ProjectInfo
  /** The working copy that `access`, `tree` and `search` are on. A feature is given the main one. */
  copy: string
  /** The project on the main copy, and on each plan branch that has been opened. */
  copies(): readonly OpenProject[]
  /** The one of them that the chat on screen works on. Every panel shows it. */
  shown(): OpenProject
  /** The user's own grant: it writes, and sees secret files. */
  access: Access
  tree(): Tree
  /** Counts change sets, to the files or to git. */
  revision(): number
  search: TextSearch
  settings: Settings
  chats: Chats
  desk: Desk
  /** False while another tab holds the project. */
  writable(): boolean
  takeOver(): void
  /** What the features add to the screen. */
  contributions(): readonly Contribution[]
}

/** The places where a feature can appear. Components here can call `useApp` and `useProject`. */
export interface Contribution {
  /** Tabs below the editor: Terminal, Preview, Changes. Each working copy has its own of each. */
  dock?: (View & { isFor?: (copy: string) => boolean })[]
  /** Above all panels. */
  banner?: Component[]
  settings?: View[]
  statusBar?: Component[]
  /** Between the chat's header and the conversation. */
  chatBanner?: Component[]
  /** In the row under the message box. */
  composer?: Component[]
  /** Beside Undo turn, on the entry that ends a turn. */
  receipt?: Component<{ end: EntryOf<'end'> }>[]
  /** On each of the user's messages. */
  messageActions?: Component<{ message: EntryOf<'user'> }>[]
  /** Beside Build this plan. */
  planActions?: Component<{ state: PlanState }>[]
  cards?: { [Kind in Card['kind']]?: Component<{ card: Extract<Card, { kind: Kind }>; entryId: string }> }
  /** For the command palette. One with `slash` is also a command in the message box. */
  commands?: Command[]
  /** Added to each file's editor. */
  editor?: (path: string, project: OpenProject) => Promise<Extension>
}

export interface Command {
  title: string
  /** Without the slash. */
  slash?: string
  /** As in `Mod+Shift+F`. */
  shortcut?: string
  run(argument: string): void | Promise<void>
}

/** Gives each open working copy a value of its own, under a Solid owner that ends when the copy closes. */
export function perCopy<Value>(
  project: OpenProject,
  create: (copy: OpenProject) => Value,
): (copy: string) => Value {
  // Not the memo's own value, which a turn on a new branch would lack until the screen had caught up.
  const values = new Map<string, Value>()
  createMemo(
    mapArray(project.copies, (it) => {
      values.set(it.copy, create(it))
      onCleanup(() => values.delete(it.copy))
    }),
  )
  return (copy) => {
    if (!values.has(copy)) throw new Error('That branch has been dropped.')
    return values.get(copy)!
  }
}

export const ProjectContext = createContext<OpenProject | null>(null)

export const useProject = (): OpenProject => useContext(ProjectContext)!

/** For what shows with or without a project, such as Settings. */
export const useProjectIfOpen = (): OpenProject | undefined => useContext(ProjectContext) ?? undefined
