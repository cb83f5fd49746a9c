'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { clean } = require('outcap');

/** A long string is read in pieces of this many units. */
const PIECE = 16 << 10;

test('a string cleans as its bytes do, wherever a piece ends', () => {
  for (const tail of ['🍋\x1b[1mé\x1b[0m\r\n', '\x1b[31m10%\r20%', '🍋', '\ud83c', '\udf4b\0', '\ufeff語']) {
    for (const length of [0, PIECE - 3, PIECE - 2, PIECE - 1, PIECE, 2 * PIECE - 1]) {
      const text = 'x'.repeat(length) + tail;
      assert.ok(clean(text) === clean(Buffer.from(text)), `${length} and ${JSON.stringify(tail)}`);
    }
  }
});

test('a result of megabytes may turn wide at any point', () => {
  const lines = 'a line of the log\n'.repeat(150_000);
  for (const end of ['', '語 🍋']) {
    assert.ok(clean(`\x1b[1m${lines}${end}`) === lines + end);
    assert.ok(clean(`${end}\x1b[1m${lines}`) === end + lines);
  }
});

test('long results are freed in a loop that makes no other garbage', () => {
  const text = `\x1b[1m${'a line of the log\n'.repeat(250_000)}`;
  const before = process.memoryUsage.rss();
  for (let count = 0; count < 200; count++) clean(text);
  assert.ok(process.memoryUsage.rss() - before < 100 * text.length);
});

test('text without controls still obeys the options', () => {
  for (const text of ['', 'a line\n'.repeat(10_000)].map((start) => `${start}hunter2`)) {
    assert.ok(clean(text) === text);
    assert.ok(clean(text, { secrets: ['hunter2'] }) === text.replace('hunter2', '***'));
    assert.throws(() => clean(text, { encoding: 'utf-9' }), { code: 'INVALID_OPTION' });
  }
  assert.throws(() => clean(7), { code: 'INVALID_ARGUMENT' });
});
