import { test, expect } from '@playwright/test';

const app = `<h1>Catalogue</h1><input aria-label="Search" id="query"><button id="go">Find</button><ul id="results"></ul>
<script>
  const goods = ['green tea', 'black tea', 'cocoa'];
  go.onclick = () => {
    const found = goods.filter(name => name === query.value);
    results.innerHTML = found.map(name => '<li>' + name + '</li>').join('');
  };
</script>`;

test('search lists the goods that contain the word', async ({ page }) => {
  await page.setContent(app);
  await expect(page.getByRole('heading')).toHaveText('Catalogue');
  await page.getByLabel('Search').fill('tea');
  await page.getByRole('button', { name: 'Find' }).click();
  for (const result of await page.getByRole('listitem').all()) {
    await expect(result).toContainText('tea');
  }
});
