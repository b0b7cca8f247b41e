exports.slug = title => title.trim().toLowerCase().replace(/\W+/g, '-');
exports.slugLater = (title, done) => setTimeout(() => done(exports.slug(title)), 5);
