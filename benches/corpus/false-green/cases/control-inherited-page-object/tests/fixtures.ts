import { test } from '@playwright/test';
import { Newsletter } from './pages/newsletter';

export default test.extend<{ app: { newsletter: Newsletter } }>({
  app: async ({ page }, use) => {
    await page.setContent('<input id="who"><button onclick="said.value = `Welcome, ${who.value}`">Join</button><output id="said"></output>');
    await use({ newsletter: new Newsletter(page) });
  },
});
