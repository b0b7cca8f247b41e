export async function retry(times: number, attempt: () => Promise<void>) {
  let last: unknown;
  for (let done = 0; done < times; done++) {
    try {
      return await attempt();
    } catch (error) {
      last = error;
    }
  }
  throw last;
}
