import test from './fixtures';

test('a reader can join', async ({ app }) => {
  await app.newsletter.join('Ines');
});
