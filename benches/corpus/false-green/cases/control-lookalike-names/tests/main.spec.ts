import { test as it, expect as check } from '@playwright/test';
import { Exam, scanner } from '../src/scanner';

it('the scanner consumes a keyword', () => {
  const { expect, words } = scanner('let answer');
  expect('let');
  check(words).toEqual(['answer']);
});

it('an exam can be narrowed and failed after a pass', () => {
  const test = new Exam(['maths 1', 'maths 2', 'art 1']);
  test.only('maths');
  test.skip();
  check(test.questions).toEqual(['maths 2']);
  test.status = 'passed';
  test.fail();
  check(test.status).toBe('failed');
});
