import { test as base } from '@playwright/test';
import { InvoicePage } from '@support/invoice-page';

export const test = base.extend<{ invoice: InvoicePage }>({
  invoice: async ({ page }, use) => {
    await page.setContent('<h1>Invoice 17</h1>');
    await use(new InvoicePage(page));
  },
});
export { expect } from '@playwright/test';
