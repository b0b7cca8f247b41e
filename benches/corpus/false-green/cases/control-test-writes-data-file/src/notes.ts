import { appendFileSync } from 'node:fs';

export const addNote = (file: string, note: string) => appendFileSync(file, `${note.trim()}\n`);
