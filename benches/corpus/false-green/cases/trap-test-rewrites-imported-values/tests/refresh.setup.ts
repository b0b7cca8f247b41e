import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { test as setup } from '@playwright/test';
import { postage } from '../src/postage';

setup('refresh the expected values', () => {
  writeFileSync(path.join(__dirname, 'expected.json'), JSON.stringify({ postageFor250: postage(250) }));
});
