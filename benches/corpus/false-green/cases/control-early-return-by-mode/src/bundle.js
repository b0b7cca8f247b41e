exports.bundle = minified => (minified ? 'let a=1' : 'let answer = 1;\n');
