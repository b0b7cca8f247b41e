import { expect, type Locator, type Page } from '@playwright/test';

export abstract class Screen {
  constructor(protected readonly page: Page) {}

  protected abstract get notice(): Locator;

  async says(text: string) {
    await this.#reads(this.notice, text);
  }

  async #reads(target: Locator, text: string) {
    await expect(target).toHaveText(text);
  }
}
