export const gross = (net: number, rate: number) => net + net * rate;
export const refund = (net: number, rate: number) => net - net * rate;
