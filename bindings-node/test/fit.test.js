'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const outcap = require('outcap');
const { numbered, tempDir } = require('./support');

test('a reply reads like its JSON, and its string is its text form', () => {
  const reply = outcap.fit('some text\n');
  assert.deepEqual(reply, { mode: 'inline', data: 'some text\n' });
  assert.equal(JSON.stringify(reply), '{"mode":"inline","data":"some text\\n"}');
  assert.equal(`${reply}`, 'some text\n');
});

test('import finds every name that require has', async () => {
  const imported = Object.keys(await import('outcap'));
  assert.deepEqual(Object.keys(outcap).filter((name) => !imported.includes(name)), []);
});

test('a large text is read back by id, in pages, whole and raw', async (t) => {
  const [dir, text] = [tempDir(t), numbered(20_000)];
  const bytes = Buffer.from(`\x1b[1m${text}`);
  const { id } = (await outcap.fitAsync(bytes, { dir })).file_ref;
  let joined = '';
  for (let next = {}; next; ) {
    const page = await outcap.read(id, { dir, ...next });
    [joined, next] = [joined + page.data, page.next];
  }
  assert.equal(joined, text);
  assert.equal(await outcap.read(id, { dir, all: true }), text);
  assert.deepEqual(await outcap.read(id, { dir, raw: true }), bytes);
  assert.equal((await outcap.grep(id, '^line 777$', { dir })).data, '777:line 777\n');
  assert.equal(outcap.cleanup({ dir, maxAgeDays: 0 }).removed_count, 1);
  await assert.rejects(outcap.read(id, { dir }), { code: 'OUTPUT_EXPIRED' });
});

test('half a surrogate pair becomes U+FFFD', () => {
  assert.equal(outcap.fit('ab🍋'.slice(0, 3)).data, 'ab\ufffd');
});

test('an integer that JavaScript would round is a string, and exact in the text', () => {
  const reply = outcap.fit({ inode: 2 ** 60 });
  assert.deepEqual(reply.data, { inode: String(2 ** 60) });
  assert.equal(String(reply), `{"inode":${2 ** 60}}\n`);
});

test('mistakes are structured errors that use the names of Node', async () => {
  assert.throws(
    () => outcap.fit('', { max_output_bytes: 2000 }),
    (error) => error instanceof outcap.StructuredError && /maxOutputBytes/.test(error.guidance),
  );
  assert.throws(() => outcap.clean(7), { code: 'INVALID_ARGUMENT' });
  assert.throws(() => outcap.clean(new Float64Array(1)), { code: 'INVALID_ARGUMENT' });
  await assert.rejects(outcap.read(), { code: 'INVALID_ARGUMENT' });
});

test('a promise is awaited or refused, never taken for the data', async () => {
  assert.throws(() => outcap.fit(Promise.resolve([1])), { code: 'INVALID_ARGUMENT' });
  assert.deepEqual((await outcap.fitAsync(Promise.resolve([1]))).data, [1]);
});

test('a secret that would mask nothing is refused', () => {
  const hidden = { toJSON: () => '[hidden]' };
  for (const secret of [/hunter2/, Promise.resolve('hunter2'), () => '', Buffer.from('h'), hidden]) {
    assert.throws(() => outcap.fit('hunter2', { secrets: [secret] }), { code: 'INVALID_OPTION' });
  }
  assert.doesNotMatch(outcap.fit('hunter2', { secrets: new Set(['hunter2']) }).data, /hunter2/);
});
