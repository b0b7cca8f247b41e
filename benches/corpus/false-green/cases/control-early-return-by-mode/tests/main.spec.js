const { test, expect } = require('@playwright/test');
const { bundle } = require('../src/bundle');
const mode = require('./mode');

test('the bundle declares its value', () => {
  expect(bundle(mode.MINIFIED)).toMatch(/^let /);
  if (!mode.MINIFIED) return;
  expect(bundle(true)).not.toContain('answer');
});

test('a minified bundle is one line', () => {
  if (!mode.MINIFIED) return;
  expect(bundle(true)).not.toContain('\n');
});
