import { isSecretPath } from '../fs/secrets'
import { Tree } from '../fs/tree'
import type { TreeUpdate } from '../protocol/files'

const REMEMBERED_VERSIONS = 64

/** The trees that one project has shown to other threads, so that each is sent only what is new to it. */
export class Views {
  private readonly versions = new WeakMap<Tree, string>()
  /** In order of last use. */
  private readonly trees = new Map<string, Tree>()
  private filtered = { whole: Tree.empty, visible: Tree.empty }

  withoutSecrets(whole: Tree): Tree {
    const changes = this.filtered.whole.diff(whole).filter(({ path }) => !isSecretPath(path))
    this.filtered = { whole, visible: this.filtered.visible.apply(changes) }
    return this.filtered.visible
  }

  update(tree: Tree, since: string | undefined): TreeUpdate {
    const known = this.trees.get(since ?? '')
    const version = this.versions.get(tree) ?? crypto.randomUUID()
    this.versions.set(tree, version)
    this.trees.delete(version)
    this.trees.set(version, tree)
    if (this.trees.size > REMEMBERED_VERSIONS) this.trees.delete(this.trees.keys().next().value!)
    return known ? { version, changes: known.diff(tree) } : { version, listing: tree.toListing() }
  }
}
