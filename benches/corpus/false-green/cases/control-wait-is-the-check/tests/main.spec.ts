import { test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.setContent(`<button id="send">Send</button><p id="note"></p>
  <script>
    send.onclick = () => setTimeout(() => {
      note.textContent = 'Message sent';
      document.title = 'Sent (1)';
      console.info('delivered');
    }, 50);
  </script>`);
});

test('sending is confirmed', async ({ page }) => {
  await page.getByRole('button').click();
  await page.getByText('Message sent').waitFor({ state: 'visible' });
});

test('sending updates the title', async ({ page }) => {
  await page.getByRole('button').click();
  await page.waitForFunction(() => document.title === 'Sent (1)');
});

test('sending is logged', async ({ page }) => {
  const logged = page.waitForEvent('console', message => message.text() === 'delivered');
  await page.getByRole('button').click();
  await logged;
});
