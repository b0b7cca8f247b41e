export const postage = (grams: number) => Math.floor(grams / 100) * 2;
