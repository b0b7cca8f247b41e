import type { Locator, Page } from '@playwright/test';

export class InvoicePage {
  readonly heading: Locator;
  readonly download: Locator;

  constructor(page: Page) {
    this.heading = page.getByRole('heading');
    this.download = page.getByRole('link', { name: 'Download PDF' });
  }
}
