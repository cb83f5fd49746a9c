# modes: plain verbose pty
# shows: FAIL .* > sums the basket
# shows: AssertionError: expected 15 to be 25
# shows: basket.test.js:3:
# shows: FAIL .* > names the buyer
# shows: ^- +"city": "Oslo"
# shows: ^\+ +"city": "Bergen"
# shows: FAIL .* > loads prices
# shows: ^TypeError: Cannot read
# shows: ^Tests +3 failed
put basket.test.js <<'E'
import { test, expect } from 'vitest';
const load = (file) => file.prices.tea;
test('sums the basket', () => { expect(10 + 5).toBe(25); });
test('names the buyer', () => { expect({ id: 1, name: 'a', city: 'Bergen', zip: 5 }).toEqual({ id: 1, name: 'a', city: 'Oslo', zip: 5 }); });
test('loads prices', async () => { load({}); });
E
{ echo "import { test } from 'vitest';"; each "test('@VERB @NOUN', () => { if (@N % 5 == 0) console.error('Error: retrying @NOUN'); });"; } >other.test.js
vitest run --no-file-parallelism ${VERBOSE:+--reporter verbose}
