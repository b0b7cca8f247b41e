export const pages = (items: number) => Math.ceil(items / 20);
