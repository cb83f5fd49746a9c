'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Catalogue, StructuredError, format, formatError, resolveFormat } = require('outcap');

test('an error is a real Error, with its cause', () => {
  const cause = new Error('inner');
  const error = new StructuredError({ code: 'A', message: 'b', context: { n: 1 }, cause });
  assert.ok(error instanceof Error && error.stack.startsWith('StructuredError: b'));
  assert.equal(error.cause, cause);
  assert.equal(JSON.stringify(error), '{"code":"A","message":"b","context":{"n":1}}');
});

test('an error is checked when it is made', () => {
  const faulty = [undefined, 'A', { code: 'A' }, { code: 'A', message: 'b', guidence: 'c' }];
  for (const fields of faulty) {
    assert.throws(() => new StructuredError(fields), { code: 'INVALID_ERROR' });
  }
});

test('anything that is thrown converts', () => {
  class DiskFull extends Error {}
  const cases = [
    [new TypeError('a'), 'TYPE_ERROR', 'a'],
    [new DiskFull(), 'DISK_FULL', 'DiskFull'],
    [Object.assign(new Error('a'), { code: 'ENOENT' }), 'ENOENT', 'a'],
    [{ code: 'A', message: 'b' }, 'A', 'b'],
    ['text', 'ERROR', 'text'],
    [{ a: 1 }, 'ERROR', '{ a: 1 }'],
    [null, 'ERROR', 'null'],
  ];
  for (const [thrown, code, message] of cases) {
    assert.deepEqual(JSON.parse(formatError(thrown, 'json')), { code, message });
  }
  assert.equal(StructuredError.from(cases[0][0]).cause, cases[0][0]);
});

test('a catalogue takes a cause and a request id', () => {
  const errors = new Catalogue({ GONE: { message: '{name} is gone' } });
  const error = errors.error('GONE', { name: 'a' }, { cause: 1, requestId: 'r' });
  assert.deepEqual([error.message, error.cause, error.request_id], ['a is gone', 1, 'r']);
  assert.throws(() => errors.error('GONE', { name: undefined }), {
    code: 'MISSING_TEMPLATE_VALUE',
  });
});

test('the format defaults to a table, and must be a name', () => {
  for (const name of [undefined, null]) {
    assert.equal(format([{ a: 1 }], name, { condensed: true }), 'a\n1\n');
  }
  assert.throws(() => format([], { pretty: false }), { code: 'INVALID_ARGUMENT' });
});

test('a variable of the host names the format', (t) => {
  t.after(() => delete process.env.FLEET_OUTPUT);
  process.env.FLEET_OUTPUT = 'Yaml';
  assert.equal(resolveFormat({ env: 'FLEET_OUTPUT' }), 'yaml');
  assert.equal(resolveFormat({ env: 'FLEET_OUTPUT', output: 'jsonl' }), 'jsonl');
});
