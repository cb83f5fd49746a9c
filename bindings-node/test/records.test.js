'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { chmodSync, cpSync, readdirSync } = require('node:fs');
const { Readable } = require('node:stream');
const { test } = require('node:test');
const outcap = require('outcap');
const { tempDir } = require('./support');

function* reused(count) {
  const record = { n: 0 };
  for (; record.n < count; record.n++) yield record;
}

test('an array, an iterator, a stream and a writer give the same reply', async (t) => {
  const options = { dir: tempDir(t) };
  const records = Array.from({ length: 20000 }, (_, n) => ({ n }));
  const { digest, file_ref: file } = outcap.fit(records, options);
  const found = await outcap.query(file.id, '.[] | select(.n == 19999)', options);
  assert.deepEqual(found.data, [{ n: 19999 }]);

  const writer = new outcap.RecordWriter(options);
  writer.write(records[0]);
  writer.writeAll(records.slice(1));
  assert.equal(writer.finish().digest, digest);
  assert.throws(() => writer.write({}), { code: 'WRITER_CLOSED' });
  assert.equal(outcap.fit(reused(20000), options).digest, digest);
  assert.equal((await outcap.fitAsync(Readable.from(records), options)).digest, digest);
  assert.throws(() => outcap.fit(Readable.from(records)), { code: 'INVALID_ARGUMENT' });
});

test('a source that fails leaves nothing', (t) => {
  const dir = tempDir(t);
  function* failing() {
    yield* reused(50000);
    throw new RangeError('gone');
  }
  assert.throws(() => outcap.fit(failing(), { dir }), RangeError);
  assert.deepEqual(readdirSync(dir), []);
});

test('chunks of bytes are text, and strings are not decoded again', async () => {
  const chunks = () => Readable.from([Buffer.of(0xc3), Buffer.of(0xa9)], { objectMode: false });
  assert.equal((await outcap.fitAsync(chunks())).data, 'é');
  const options = { encoding: 'latin1' };
  assert.equal((await outcap.fitAsync(chunks().setEncoding('utf8'), options)).data, 'é');
  assert.equal(outcap.fit('é', options).data, 'é');
});

test('a signal ends a query', async (t) => {
  const dir = tempDir(t);
  const { id } = outcap.fit([1], { dir, outputMode: 'file_ref' }).file_ref;
  const options = { dir, timeoutMs: 1e9, signal: AbortSignal.timeout(50) };
  await assert.rejects(outcap.query(id, 'repeat(1) | empty', options), { code: 'CANCELLED' });
});

test("a filter program that may not execute gives way to Node, without the host's flags", (t) => {
  const copy = tempDir(t);
  cpSync(`${__dirname}/..`, copy, { recursive: true });
  chmodSync(`${copy}/outcap-filter.${process.platform}-${process.arch}`, 0o644);
  const script = `process.env.NODE_OPTIONS = '--require ./missing.js';
    console.log(require('./lib').fit([1, 2], { dir: 'store', jqFilter: 'add' }).data.join());`;
  assert.equal(execFileSync(process.execPath, ['-e', script], { cwd: copy, encoding: 'utf8' }), '3\n');
});

test('an ArrayBuffer is bytes, as a Uint8Array is', async () => {
  const { buffer } = new TextEncoder().encode('text\n');
  assert.equal(outcap.fit(buffer).data, 'text\n');
  assert.equal((await outcap.fitAsync(buffer)).data, 'text\n');
});

test('fitAsync reads a long array at the call, a batch at a time', async (t) => {
  const records = Array.from({ length: 20000 }, (_, n) => ({ n }));
  const slice = (records.slice = t.mock.fn(Array.prototype.slice));
  const reply = outcap.fitAsync(records, { dir: tempDir(t) });
  records.length = 0;
  assert.deepEqual((await reply).file_ref.summary, { record_count: 20000 });
  assert.ok(slice.mock.callCount() > 1);
});
