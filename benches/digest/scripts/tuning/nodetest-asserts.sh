# modes: plain verbose pty
# shows: (not ok \d+ -|✖) sums the lines
# shows: 15 !== 25
# shows: shop.test.js:7\d:
# shows: (not ok \d+ -|✖) reads settings
# shows: ENOENT: no such file
# shows: fail 2$
{
  echo "const { test } = require('node:test'), assert = require('node:assert');"
  each "test('@VERB @NOUN', () => {});" 70
  echo "test('sums the lines', () => { assert.strictEqual(15, 25); });"
  each "test('@VERB @NOUN again', () => {});" 70
  echo "test('reads settings', () => { require('fs').readFileSync('settings.toml'); });"
  each "test('@VERB @NOUN at last', () => {});" 70
} >shop.test.js
node --test ${VERBOSE:+--test-reporter spec}
