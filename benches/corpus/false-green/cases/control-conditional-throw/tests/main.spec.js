const { test } = require('@playwright/test');
const { slug, slugLater } = require('../src/slug');
const same = require('./same');

test('a slug has no spaces', () => {
  if (slug('Spring sale').includes(' ')) throw new Error('the slug has a space');
});

test('a slug is trimmed and lower case', () => {
  same(slug(' Spring Sale '), 'spring-sale');
});

test('a slug can be made later', async () => {
  await new Promise((resolve, reject) => {
    slugLater('New In', made => (made === 'new-in' ? resolve() : reject(new Error(`got ${made}`))));
  });
});
