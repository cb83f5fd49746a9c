// The Node sides of suites/clean.py.
'use strict';

const { readFileSync } = require('node:fs');
const { main } = require('./timer');

/**
 * @param {(text: string) => string} clean
 * @param {string} path
 * @returns {import('./timer').Job}
 */
function job(clean, path) {
  const text = readFileSync(path, 'utf8');
  return [() => clean(text), (result) => result.length > 0 && !result.includes('\x1b[')];
}

main({
  outcap: (path) => job(require('../..').clean, path),
  peer: async (path) => job((await import('strip-ansi')).default, path),
});
