import { applyEdits } from './apply-edits'
import { deleteFile } from './delete-file'
import { editFile } from './edit-file'
import { glob } from './glob'
import { grep } from './grep'
import { listDir } from './list-dir'
import { moveFile } from './move-file'
import { readFile } from './read-file'
import { writeFile } from './write-file'

export const tools = [readFile, listDir, glob, grep, writeFile, editFile, applyEdits, deleteFile, moveFile]
