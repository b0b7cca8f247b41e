exports.GOODS = { 'Green tea': 4, 'Wild rice': 6, 'Heather honey': 9 };
exports.add = (page, name) => page.getByRole('button', { name: `Add ${name}` }).click();
