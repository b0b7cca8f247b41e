export const convert = (amount: number, rate: number) => amount * rate;
