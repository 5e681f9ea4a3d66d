import type { Extension } from '@codemirror/state'
import { createContext, useContext, type Component } from 'solid-js'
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

/** The project on screen. Every getter is reactive. */
export interface OpenProject {
  id: string
  info(): ProjectInfo
  /** The user's own grant on the main copy: it writes, and sees secret files. */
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
  /** Tabs below the editor: Terminal, Preview, Changes. */
  dock?: View[]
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
  editor?: (path: string) => Promise<Extension>
}

export interface Command {
  title: string
  /** Without the slash. */
  slash?: string
  /** As in `Mod+Shift+F`. */
  shortcut?: string
  run(argument: string): void | Promise<void>
}

export const ProjectContext = createContext<OpenProject>()

export const useProject = (): OpenProject => useContext(ProjectContext)!

/** For what shows with or without a project, such as Settings. */
export const useProjectIfOpen = (): OpenProject | undefined => useContext(ProjectContext)
