'use strict';

const { mkdirSync, readFileSync, statSync, writeFileSync } = require('node:fs');
const outcap = require('outcap');

require('./timer').main({
  fit(path) {
    const text = readFileSync(path, 'utf8');
    return [() => outcap.fit(text), (reply) => reply.file_ref.size_bytes === text.length];
  },
  write(path) {
    const [text, dir] = [readFileSync(path, 'utf8'), String(process.env.OUTCAP_DIR)];
    let count = 0;
    mkdirSync(dir);
    return [
      () => writeFileSync(`${dir}/${++count}`, text),
      () => statSync(`${dir}/${count}`).size === text.length,
    ];
  },
});
