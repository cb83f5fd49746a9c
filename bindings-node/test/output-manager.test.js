'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');

test('the drop-in passes its suite under Jest', () => {
  const config = JSON.stringify({ rootDir: `${__dirname}/jest`, transform: {}, watchman: false, testTimeout: 120_000 });
  const jest = [require.resolve('jest/bin/jest'), '--runInBand', '--config', config];
  const { status, stderr } = spawnSync(process.execPath, jest, { encoding: 'utf8' });
  assert.equal(status, 0, stderr);
  assert.match(stderr, /Test Suites: 3 passed/);
});

test('import finds each name', async () => {
  const names = Object.keys(await import('outcap/output-manager'));
  assert.deepEqual(Object.keys(require('outcap/output-manager')).filter((name) => !names.includes(name)), []);
  assert.ok((await import('outcap')).Capture);
});
