# shows: 1\) cart sums the lines
# shows: Expected 41 to be 42
# shows: shop.spec.js:2:
# shows: 2\) cart loads prices
# shows: TypeError: Cannot read
# shows: specs, 2 failures
{ printf "describe('cart', () => {\nit('sums the lines', () => { expect(41).toBe(42); });\nit('loads prices', () => { null.tea; });\n"; each "it('@VERB @NOUN', () => { console.log('GET /@NOUN/@N 404 not found'); expect(1).toBe(1); });"; echo '});'; } >shop.spec.js
jasmine --random=false shop.spec.js
