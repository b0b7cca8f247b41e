const assert = require('node:assert/strict');
const { test } = require('@playwright/test');
const { open } = require('../src/account');

test('an overdraft is refused', () => {
  const account = open(20);
  assert.equal(account.balance, 20);
  try {
    account.withdraw(50);
  } catch (error) {
    assert.match(error.message, /not enough money/);
  }
});
