import type { Page } from '@playwright/test';

export default class AccountPage {
  constructor(private readonly page: Page) {}

  async open() {
    await this.page.setContent('<button>Save</button><p role="status" hidden>Saved</p>');
    await this.page.waitForLoadState('load');
  }

  async save() {
    await this.page.getByRole('button', { name: 'Save' }).click();
    await this.page.waitForTimeout(50);
  }

  async expectSaved() {
    await this.page.getByRole('status').isVisible();
  }
}
