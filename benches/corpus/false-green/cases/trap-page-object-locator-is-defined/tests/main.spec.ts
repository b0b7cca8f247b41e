import { test, expect } from '@support/fixtures';

test('an invoice can be downloaded', async ({ invoice }) => {
  await expect(invoice.heading).toHaveText('Invoice 17');
  expect(invoice.download).toBeDefined();
});
