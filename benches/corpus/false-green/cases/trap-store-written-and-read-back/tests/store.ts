import type { Page } from '@playwright/test';

export const chooseTheme = (page: Page, theme: string) =>
  page.evaluate(value => {
    (window as any).store.theme = value;
  }, theme);
