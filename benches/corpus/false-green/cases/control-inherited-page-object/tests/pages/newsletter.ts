import { Screen } from './screen';

export class Newsletter extends Screen {
  protected get notice() {
    return this.page.getByRole('status');
  }

  join = async (name: string) => {
    await this.page.getByRole('textbox').fill(name);
    await this.page.getByRole('button', { name: 'Join' }).click();
    await this.says(`Welcome, ${name}`);
  };
}
