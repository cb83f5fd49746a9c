# modes: plain pty
# shows: ^sums the lines:
# shows: AssertionError: expected 15 to equal 25
# shows: basket.js:3:
# shows: ^waits for the bank:
# shows: Error: Timeout of 50ms
# shows: "before all" hook for "migrates":
# shows: ^Error: no such table
# shows: ^3 failing
put test/basket.js <<'E'
const { expect } = require('chai');
describe('basket', () => {
  it('sums the lines', () => { expect(15).to.equal(25); });
  it('waits for the bank', (done) => {}).timeout(50);
});
describe('database', () => {
  before(() => { throw new Error('no such table: orders'); });
  it('migrates', () => {});
});
E
each "describe('@NOUN', () => { it('@VERB a broken @NOUN', () => {}); });" >test/other.js
mocha
