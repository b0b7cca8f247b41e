export function createOutbox() {
  const queued = [];
  return { queued, delivered: [], send: letter => queued.push(letter) };
}
