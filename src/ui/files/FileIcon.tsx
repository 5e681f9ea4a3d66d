import Braces from '@lucide/solid/icons/braces'
import Code from '@lucide/solid/icons/code'
import File from '@lucide/solid/icons/file'
import FileText from '@lucide/solid/icons/file-text'
import Hash from '@lucide/solid/icons/hash'
import Image from '@lucide/solid/icons/image'
import { dynamic } from '@solidjs/web'
import { createMemo } from 'solid-js'
import { imageType } from '../editor/file-kind'

const KINDS = [
  { ending: /\.[cm]?tsx?$/i, icon: Code, colour: '--syntax-function' },
  { ending: /\.[cm]?jsx?$/i, icon: Code, colour: '--warning' },
  { ending: /\.(html?|vue|svelte|astro|xml)$/i, icon: Code, colour: '--syntax-property' },
  { ending: /\.(py|rs|go|java|kt|rb|php|c|h|cpp|cs|swift|sh|sql)$/i, icon: Code, colour: '--syntax-type' },
  { ending: /\.(s?css|less)$/i, icon: Hash, colour: '--syntax-keyword' },
  { ending: /\.(jsonc?|ya?ml|toml)$/i, icon: Braces, colour: '--syntax-number' },
  { ending: /\.(mdx?|txt)$/i, icon: FileText, colour: '--text-faint' },
]

function kindOf(path: string) {
  if (imageType(path)) return { icon: Image, colour: '--syntax-string' }
  return KINDS.find(({ ending }) => ending.test(path)) ?? { icon: File, colour: '--text-faint' }
}

export function FileIcon(props: { path: string }) {
  const kind = createMemo(() => kindOf(props.path))
  const Icon = dynamic(() => kind().icon)
  return <Icon style={{ color: `var(${kind().colour})` }} />
}
