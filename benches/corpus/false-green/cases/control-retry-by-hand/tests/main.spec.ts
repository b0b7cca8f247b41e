import { test, expect } from '@playwright/test';
import { retry } from './retry';

const app = `<button id="again">Refresh</button><output id="job">Queued</output>
<script>
  const states = ['Queued', 'Running', 'Finished'];
  again.onclick = () => (job.value = states.shift() ?? 'Finished');
</script>`;

test('an export finishes', async ({ page }) => {
  await page.setContent(app);
  await retry(5, async () => {
    await page.getByRole('button', { name: 'Refresh' }).click();
    expect(await page.getByRole('status').textContent()).toBe('Finished');
  });
});
