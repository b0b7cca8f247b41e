import type { Page } from '@playwright/test';

export class NewsPage {
  constructor(private readonly page: Page) {}

  async open() {
    await this.page.setContent('<button onclick="story.hidden = false">Read on</button><article id="story" hidden>Rain</article>');
    const consent = this.page.getByRole('button', { name: 'Accept cookies' });
    if (await consent.isVisible().catch(() => false)) await consent.click();
    try {
      await this.page.getByRole('button', { name: 'Close tour' }).click({ timeout: 200 });
    } catch {
      // Only first-time visitors get the tour.
    }
  }
}
