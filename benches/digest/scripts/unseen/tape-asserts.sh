# shows: ^not ok \d+ the total
# shows: ^expected: 42
# shows: ^actual: +41
# shows: ^at: .*shop.js:
# shows: ^# fail +1
{ echo "const test = require('tape');"; each "test('@VERB @NOUN', (t) => { t.ok(1, 'no error'); t.end(); });" 75; echo "test('sums', (t) => { t.equal(41, 42, 'the total'); t.end(); });"; each "test('@VERB @NOUN', (t) => { t.ok(1, 'should not fail'); t.end(); });" 75; } >shop.js
node shop.js
