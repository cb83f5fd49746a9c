'use strict';

const assert = require('node:assert/strict');
const { AsyncResource } = require('node:async_hooks');
const { test } = require('node:test');
const { setImmediate: tick } = require('node:timers/promises');
const { Capture, executeCommand } = require('outcap');
const om = require('outcap/output-manager');

test('concurrent calls of one name keep their own settings, context and reset', async (t) => {
  const log = t.mock.method(console, 'log', () => {});
  om.reset();
  om.configure({ suppressConsole: true, commandName: 'outer' });
  om.info('before');
  const call = (n) =>
    executeCommand('same', async () => {
      assert.equal(om.getCurrentCommand(), 'same');
      om.info('dropped');
      await tick();
      om.reset();
      om.configure({ commandName: `c${n}`, suppressConsole: n !== 7, json: true });
      await tick();
      om.info(n);
      om.pushCommandContext('child');
      om.raw(n);
      om.configure({ suppressConsole: true });
    });
  const results = await Promise.all(Array.from({ length: 100 }, (_, n) => call(n)));
  for (const [n, { success, data }] of results.entries()) {
    assert.deepEqual([success, data.info, data.children[0].output.raw], [true, [n], [n]]);
  }
  assert.deepEqual(log.mock.calls.map((call) => call.arguments[0]), ['{"type":"info","message":7}', 7]);
  const { info, raw } = om.getCapturedOutput();
  assert.deepEqual([info, raw, om.getCurrentCommand()], [['before'], [], 'outer']);
});

test('what is said after a call has returned goes where it would have gone without the call', async (t) => {
  const log = t.mock.method(console, 'log', () => {});
  const out = new Capture({ suppressConsole: true });
  let late;
  const leave = (own) => {
    late = AsyncResource.bind(() => [om.raw('a hunter2'), out.raw('b hunter2'), own.debug('c hunter2')]);
  };
  om.reset();
  await executeCommand('first', leave, { secrets: ['hunter2'] });
  const { data } = await executeCommand('second', () => (late(), om.raw('own')));
  const { raw, debug } = om.getCapturedOutput();
  assert.deepEqual([data.raw, raw, debug, out.render()], [['own'], ['a ***'], ['c ***'], 'b ***\n']);
  assert.deepEqual(log.mock.calls.map((call) => call.arguments), [['a ***']]);

  const outer = await executeCommand('outer', () => executeCommand('inner', leave).then(() => late()));
  assert.deepEqual([outer.data.raw, outer.data.debug], [['a ***', 'b ***'], ['c ***']]);
});

test("a call's own capture keeps its events, whichever call runs the callback", async () => {
  let callback, resolve;
  const promise = new Promise((done) => (resolve = done));
  const first = executeCommand('first', (own) => ((callback = () => own.info('mine')), promise));
  const second = await executeCommand('second', () => resolve(callback()));
  assert.deepEqual([(await first).data.info, second.data.info], [['mine'], []]);
});

test('a failure keeps the output so far, from the drop-in and from older captures', async () => {
  const out = new Capture({ secrets: ['hunter2'] });
  const fail = (own) => {
    om.success('one');
    out.success('two hunter2');
    own.success(2n ** 64n);
    throw Object.assign(new RangeError('bad hunter2'), { recoveryHint: 'Retry' });
  };
  assert.deepEqual(await executeCommand('deploy', fail, { outputFormat: 'simple' }), {
    success: false,
    error: { code: 'RANGE_ERROR', message: 'bad ***', guidance: 'Retry', type: 'RangeError' },
    data: ['one', 'two ***', '18446744073709551616'].map((message) => ({ type: 'success', message })),
  });
  assert.equal(out.render(), '');
  const { error } = await executeCommand('a', () => Promise.reject('text'));
  assert.deepEqual(error, { code: 'ERROR', message: 'text', type: 'Error' });
});

test('the drop-in shows no secret that only the console would find, and returns none', (t) => {
  const log = t.mock.method(console, 'log', () => {});
  om.reset();
  om.configure({ secrets: ['hunter2'], noColor: true });
  om.raw({ password: 'hunter2', toJSON: () => 'user' });
  assert.deepEqual([log.mock.calls[0].arguments, om.formatInfoMsg('hunter2')], [['"user"'], 'ℹ️ ***']);
});
