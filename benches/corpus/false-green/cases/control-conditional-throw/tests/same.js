module.exports = function same(actual, wanted) {
  if (actual !== wanted) throw new Error(`wanted ${wanted}, got ${actual}`);
};
