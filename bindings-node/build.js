// Builds the addon with cargo, and puts it where lib/native.js looks for it.
'use strict';

const { spawnSync } = require('node:child_process');
const { copyFileSync, renameSync } = require('node:fs');
const { join } = require('node:path');

const build = ['build', '--release', '-p', 'outcap-node', '--message-format=json-render-diagnostics'];
const cargo = spawnSync('cargo', build, {
  cwd: __dirname,
  encoding: 'utf8',
  maxBuffer: Infinity,
  stdio: ['ignore', 'pipe', 'inherit'],
});
if (cargo.status !== 0) {
  if (cargo.error) console.error('Building outcap from source needs Rust: see https://rustup.rs');
  process.exit(1);
}

const messages = cargo.stdout.trim().split('\n').map((line) => JSON.parse(line));
const [library] = messages.findLast((message) => message.target?.name === 'outcap_node').filenames;
const addon = join(__dirname, `outcap.${process.platform}-${process.arch}.node`);
// Writing over an addon that some process has loaded would crash that process.
copyFileSync(library, `${addon}.tmp`);
renameSync(`${addon}.tmp`, addon);
