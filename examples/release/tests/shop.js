const { expect } = require('truegreen/playwright');

exports.Shop = class {
  constructor(page) {
    this.page = page;
    this.notice = page.getByRole('status');
  }

  async open() {
    await this.page.goto('/');
    await this.page.getByText('Total: €0').waitFor();
    return this;
  }

  async signIn() {
    await this.press('Sign in');
    // @claim sign-in/greeted
    await expect(this.notice).toHaveText('Signed in.');
  }

  async press(...names) {
    for (const name of names) await this.page.getByRole('button', { name }).click();
  }

  rows(name) {
    return this.page.getByRole('list', { name }).getByRole('listitem');
  }

  async expectTotal(euros) {
    await expect(this.page.getByTestId('total')).toHaveText(`Total: €${euros}`);
  }
};
