'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { tempDir } = require('./support');

test('a script exits by itself after every kind of call', (t) => {
  const script = `
    const outcap = require('outcap');
    (async () => {
      const { signal } = new AbortController();
      new outcap.Capture().raw('said');
      new outcap.RecordWriter().write('never finished');
      const { id } = (await outcap.run(['seq', '500000'], { signal, timeoutMs: 1e6 })).file_ref;
      await Promise.all([outcap.read(id), outcap.grep(id, '7'), outcap.query(id, '1', { signal })]);
      await outcap.capture(() => console.log('inside'), { fd: true });
      outcap.protectStdout().write('done\\n');
    })();`;
  const env = { ...process.env, OUTCAP_DIR: tempDir(t) };
  const options = { cwd: __dirname, env, encoding: 'utf8', timeout: 60_000 };
  assert.equal(execFileSync(process.execPath, ['-e', script], options), 'said\ndone\n');
});
