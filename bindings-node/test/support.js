'use strict';

const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

/** A folder that is removed when the test `t` ends. */
function tempDir(t) {
  const dir = mkdtempSync(join(tmpdir(), 'outcap-test-'));
  t.after(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** "line 1" to "line COUNT". */
function numbered(count) {
  return Array.from({ length: count }, (_, i) => `line ${i + 1}\n`).join('');
}

module.exports = { numbered, tempDir };
