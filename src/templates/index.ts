import type { Template } from '../protocol/workspace'

const texts = import.meta.glob<string>('./*/**', { query: '?raw', import: 'default' })

function template(id: string, title: string, description: string): Template {
  const folder = `./${id}/`
  return {
    id,
    title,
    description,
    async load() {
      const files = Object.entries(texts)
        .filter(([path]) => path.startsWith(folder))
        .map(async ([path, read]) => ({
          // Under its own name, git and npm would apply it to this repository.
          path: path.slice(folder.length).replace('_gitignore', '.gitignore'),
          content: new Blob([await read()]),
        }))
      return { kind: 'files', files: await Promise.all(files) }
    },
  }
}

export const TEMPLATES: readonly Template[] = [
  template('library', 'TypeScript library', 'A small library that splits bills, with vitest tests.'),
  template('react', 'Vite with React', 'A React app in TypeScript, with a live preview.'),
  template('solid', 'Vite with Solid', 'A Solid app in TypeScript, with a live preview.'),
]
