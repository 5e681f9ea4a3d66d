import { InMemoryFs, type FileContent } from 'just-bash/browser'
import { decodeText } from '../../fs/text'
import type { Session } from '../../protocol/shell'
import { toBytes, type Encoding } from './project-fs'

/** What is written here is shown at once. */
export const SCREEN = '/dev/tty'

/** Everything outside the project: the devices, /tmp, and the stubs by which just-bash finds its commands. */
export class SystemFs extends InMemoryFs {
  private readonly show: (text: string) => Promise<void>

  constructor(temp: Session['temp'], show: (text: string) => Promise<void>) {
    super({ ...temp, [SCREEN]: '' })
    this.mkdirSync('/tmp', { recursive: true })
    this.show = show
  }

  override async writeFile(path: string, content: FileContent, encoding?: Encoding & {}): Promise<void> {
    if (path === SCREEN) await this.show(decodeText(toBytes(content, encoding)))
    else if (path !== '/dev/null') await super.writeFile(path, content, encoding as never)
  }

  override appendFile(path: string, content: FileContent, encoding?: Encoding & {}): Promise<void> {
    return path.startsWith('/dev/')
      ? this.writeFile(path, content, encoding)
      : super.appendFile(path, content, encoding as never)
  }

  async temp(): Promise<Session['temp']> {
    const temp: Session['temp'] = {}
    for (const path of this.getAllPaths()) {
      if (path.startsWith('/tmp/') && (await this.lstat(path)).isFile)
        temp[path] = await this.readFileBuffer(path)
    }
    return temp
  }
}
