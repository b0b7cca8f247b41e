export async function retry(times: number, attempt: () => Promise<void>) {
  for (let left = times; left > 0; left--) {
    try {
      return await attempt();
    } catch {
      console.log(`${left - 1} attempts left`);
    }
  }
}
