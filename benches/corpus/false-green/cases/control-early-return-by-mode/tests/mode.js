module.exports = { MINIFIED: process.env.CORPUS_BUILD === 'minified' };
