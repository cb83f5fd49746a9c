# modes: plain pty
# shows: ✘ .*sums the lines
# shows: ^- +41
# shows: ^\+ +42
# shows: test.js:2$
# shows: ✘ .*loads prices
# shows: message: 'no price list'
# shows: 2 tests failed
echo '{}' >package.json
{ echo "const test = require('ava');"; echo "test('sums the lines', (t) => { t.is(41, 42); });"; echo "test('loads prices', () => { throw new Error('no price list'); });"; each "test('@VERB a failed @NOUN', (t) => t.pass());"; } >test.js
ava
