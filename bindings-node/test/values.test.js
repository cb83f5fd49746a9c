'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runInNewContext } = require('node:vm');
const { toJson, toLoggedJson } = require('../lib/values');
const { fit } = require('outcap');

const nested = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 0);

function cyclic() {
  const value = { name: 'a', list: [] };
  value.list.push(value);
  return value;
}

/** Source text for each case of tests/cases/values.json, which Python runs too. */
const SHARED = {
  'not finite': '({ a: NaN, b: -Infinity, c: null, d: Infinity })',
  floats: '[1.0, -0.0, 0.1, 1e21, 1.5e-7, 123456789012345680000]',
  'big integers': '[9007199254740997n, -(10n ** 30n)]',
  'lone surrogates': String.raw`({ ['\udc00']: 'ab\ud83c', pair: '\ud83c\udf4b', text: '\\ud83c' })`,
  date: '[new Date(Date.UTC(2024, 4, 1, 12, 0, 0, 250))]',
  bytes: '[new Uint8Array([0, 104, 105, 255]).subarray(1)]',
  'set and map': '[new Set([1, 2]), new Map([[2, "a"], [null, "b"], [true, 0], ["k", NaN]])]',
  cycle: `(${cyclic})()`,
  'shared but not cyclic': '((one) => [one, one])({ n: NaN })',
  function: '[function build() {}]',
  instance: 'new (class { x = 1; y = [NaN] })()',
};

for (const [name, json] of Object.entries(require('../../tests/cases/values.json'))) {
  test(`${name}, from this realm and another`, () => {
    assert.equal(toJson(eval(SHARED[name])), json);
    assert.equal(toJson(runInNewContext(SHARED[name])), json);
  });
}

test('what JSON.stringify gets right is unchanged around what it does not', () => {
  const plain = { a: [1, undefined, 'x'], b: undefined, url: new URL('https://example.com/') };
  assert.equal(toJson(plain), JSON.stringify(plain));
  assert.equal(
    toJson([undefined, NaN, plain, 1, 2n, { skip: undefined, ['__proto__']: NaN }, undefined]),
    `[null,"NaN",${JSON.stringify(plain)},1,2,{"__proto__":"NaN"},null]`,
  );
  assert.equal(toJson(undefined), 'null');
});

test('errors keep their type, message, stack, properties and causes at any level', () => {
  class Refused extends Error {}
  const inner = Object.assign(new Refused('inner'), { code: 'E_NO' });
  const outer = new TypeError('outer', { cause: inner });
  const group = new AggregateError([outer], 'all');
  const cause = { type: 'Refused', message: 'inner', stack: inner.stack, code: 'E_NO' };
  const errors = [{ type: 'TypeError', message: 'outer', stack: outer.stack, cause }];
  assert.deepEqual(JSON.parse(toJson({ failed: [group] })), {
    failed: [{ type: 'AggregateError', message: 'all', stack: group.stack, errors }],
  });
});

test('odd values say what they are', () => {
  const odd = [Symbol('s'), /a+/g, new Date(NaN), new Float32Array([NaN]), Promise.resolve()];
  assert.equal(toJson(odd), '["Symbol(s)","/a+/g","Invalid Date",["NaN"],"[object Promise]"]');
  assert.equal(toJson([Buffer.from('hi'), new Number(NaN)]), '[{"type":"bytes","base64":"aGk="},"NaN"]');
});

test('a value that throws spoils only itself', () => {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const value = {
    ok: 1,
    get bad() {
      throw new Error('no');
    },
    proxy,
    endless: { toJSON: function again() { return { toJSON: again }; } },
  };
  const { ok, bad, ...rest } = JSON.parse(toLoggedJson(value));
  assert.deepEqual([ok, bad, rest.endless], [1, '[Unreadable: no]', '[Too deep]']);
  assert.match(rest.proxy, /^\[Unreadable: /);
});

test('a graph in which everything holds everything is written once', () => {
  const nodes = Array.from({ length: 60 }, (_, id) => ({ id }));
  for (const node of nodes) node.all = [...nodes];
  assert.equal(toJson(nodes[0]).match(/"id"/g).length, 60);
});

test('past 128 levels a logged value is cut and marked, and fit refuses', () => {
  assert.equal(toLoggedJson(nested(128)), JSON.stringify(nested(128)));
  assert.equal(toLoggedJson(nested(100_000)), `${'['.repeat(128)}"[Too deep]"${']'.repeat(128)}`);
  assert.throws(() => fit(nested(100_000)), { code: 'NESTING_TOO_DEEP' });
});
