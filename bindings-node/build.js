// Builds the addon and the filter program with cargo, and puts them where lib/native.js looks.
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

/** @type {(target: string, name: string) => void} */
function place(target, name) {
  const [built] = messages.findLast((message) => message.target?.name === target).filenames;
  const path = join(__dirname, name);
  // Writing over a file that some process has loaded would crash that process.
  copyFileSync(built, `${path}.tmp`);
  renameSync(`${path}.tmp`, path);
}

const platform = `${process.platform}-${process.arch}`;
place('outcap_node', `outcap.${platform}.node`);
place('outcap-filter', `outcap-filter.${platform}`);
