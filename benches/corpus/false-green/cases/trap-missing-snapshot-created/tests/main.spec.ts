import { test, expect } from '@playwright/test';

const label = (to: Record<string, string>) => `${to.name}, ${to.adress}\n`;

test('the parcel label is unchanged', () => {
  expect(label({ name: 'Ines Duarte', address: '4 Mill Lane' })).toMatchSnapshot('label.txt');
});
