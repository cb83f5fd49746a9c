# shows: ^Error: the service did not start
# shows: \[cause\]: SyntaxError
# shows: at load .*app.js:1:
put app.js <<'E'
function load() { return JSON.parse('{"port": }'); }
for (let n = 0; n < 300; n++) console.log(`registered route /error/${n}`);
try { load(); } catch (cause) { throw new Error('the service did not start', { cause }); }
E
node app.js
