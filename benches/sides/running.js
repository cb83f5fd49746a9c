'use strict';

const { execFile } = require('node:child_process');
const { mkdirSync, writeFileSync } = require('node:fs');
const { promisify, stripVTControlCharacters } = require('node:util');
const outcap = require('outcap');

const exec = promisify(execFile);

require('./timer').main({
  ours(path) {
    if (!path) return [() => outcap.run(['true']), (reply) => reply.status.success];
    return [() => outcap.run(['cat', path]), (reply) => reply.file_ref.size_bytes > 0];
  },
  peer(path) {
    if (!path) return [() => exec('true'), (done) => done.stdout === ''];
    const dir = String(process.env.OUTCAP_DIR);
    let count = 0;
    mkdirSync(dir);
    const work = async () => {
      const text = stripVTControlCharacters((await exec('cat', [path], { maxBuffer: Infinity })).stdout);
      writeFileSync(`${dir}/${++count}`, text);
      return text;
    };
    return [work, (text) => text && !text.includes('\x1b')];
  },
});
