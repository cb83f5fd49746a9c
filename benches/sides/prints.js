'use strict';

const { Console } = require('node:console');
const { Writable } = require('node:stream');
const { capture } = require('outcap');

const LINE = 'Compiling the module that handles requests for sessions';

/** @type {(to: Console, count: string) => void} */
function print(to, count) {
  for (let line = Number(count); line > 0; line--) to.log(LINE);
}

/** @type {(count: string) => (text: string) => boolean} */
const isWhole = (count) => (text) => text === `${LINE}\n`.repeat(Number(count));

require('./timer').main({
  ours: (count) => [async () => (await capture(() => print(console, count))).stdout, isWhole(count)],
  array(count) {
    const work = async () => {
      /** @type {string[]} */
      const chunks = [];
      const stream = new Writable({ decodeStrings: false, write: (chunk, _, done) => (chunks.push(chunk), done()) });
      print(new Console(stream), count);
      return chunks.join('');
    };
    return [work, isWhole(count)];
  },
  empty: () => [() => capture(() => 42), (result) => result.value === 42],
  nothing: () => [async () => 42, (value) => value === 42],
});
