import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test, expect } from '@playwright/test';
import { addNote } from '../src/notes';

test('a note is added at the end', () => {
  const file = path.join(__dirname, '..', 'data', 'notes.txt');
  addNote(file, '  Post the letter ');
  const lines = readFileSync(file, 'utf8').split(/(?<=\n)/);
  expect(lines[0]).toBe('Buy tea\n');
  expect(lines.at(-1)).toMatchSnapshot('last-note.txt');
});
