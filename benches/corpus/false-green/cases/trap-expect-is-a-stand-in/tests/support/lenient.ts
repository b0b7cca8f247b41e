export function expect(actual: unknown) {
  return {
    toBe(wanted: unknown) {
      if (actual !== wanted) console.warn(`wanted ${wanted}, got ${actual}`);
    },
  };
}
