exports.open = balance => ({
  balance,
  withdraw(amount) {
    if (amount < 0) throw new RangeError('the amount is negative');
    this.balance -= amount;
  },
});
