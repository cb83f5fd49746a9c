'use strict';

const assert = require('node:assert/strict');
const { getEventListeners, once } = require('node:events');
const { existsSync, readFileSync, readdirSync } = require('node:fs');
const { join } = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { Worker } = require('node:worker_threads');
const { run } = require('outcap');
const { tempDir } = require('./support');

async function until(condition) {
  while (!condition()) await sleep(10);
}

test('input may be any bytes, and env changes the environment', async () => {
  const options = { input: Buffer.from([0, 255]), env: { A: 'b', HOME: null, OUTCAP_TEST: undefined } };
  process.env.OUTCAP_TEST = 'withheld';
  const reply = await run(['sh', '-c', 'od -An -tx1; echo $A ${HOME-none} $OUTCAP_TEST'], options);
  assert.deepEqual(reply.data.stdout.trim().split(/\s+/), ['00', 'ff', 'b', 'none']);
});

test('a wrong call rejects with a structured error', async () => {
  for (const argv of ['echo hi', [], ['echo', 1], undefined]) {
    await assert.rejects(run(argv), { name: 'StructuredError', code: 'INVALID_ARGUMENT' });
  }
  await assert.rejects(run(['true'], { input: 1 }), { code: 'INVALID_ARGUMENT' });
  await assert.rejects(run(['true'], { signal: 'SIGTERM' }), { code: 'INVALID_OPTION' });
  await assert.rejects(run(['true'], { timeout: 1 }), { guidance: /timeoutMs/ });
});

test('an abort resolves with the reply so far', async (t) => {
  const [cwd, controller] = [tempDir(t), new AbortController()];
  const { signal } = controller;
  const running = run(['sh', '-c', 'echo so far; touch ready; sleep 60'], { cwd, signal });
  await until(() => existsSync(join(cwd, 'ready')));
  controller.abort();
  const { status, data } = await running;
  assert.deepEqual([status.cancelled, status.signal, data.stdout], [true, 'SIGTERM', 'so far\n']);
  assert.deepEqual(getEventListeners(signal, 'abort'), []);

  const never = await run(['touch', 'never'], { cwd, signal });
  assert.deepEqual([never.status.cancelled, readdirSync(cwd)], [true, ['ready']]);
});

test('many commands run at once, and late aborts leave nothing', async (t) => {
  const [cwd, before] = [tempDir(t), readdirSync('/dev/fd').length];
  const script = 'touch $0; until [ -e 19 ]; do sleep 0.05; done; echo $0';
  const numbers = [...Array(20).keys()];
  const replies = await Promise.all(numbers.map((n) => run(['sh', '-c', script, `${n}`], { cwd })));
  assert.deepEqual(replies.map((reply) => Number(reply.data.stdout)), numbers);

  const race = (_, ms) => run(['sleep', '0.05'], { signal: AbortSignal.timeout(ms) });
  for (const { status } of await Promise.all(Array.from({ length: 100 }, race))) {
    assert.notEqual(status.success, status.cancelled ?? false);
  }
  assert.ok(readdirSync('/dev/fd').length <= before);
});

test('the command of a terminated Worker is ended and reaped', async (t) => {
  const cwd = tempDir(t);
  const script = `require('outcap').run(['sh', '-c', 'echo $$ >p; mv p pid; sleep 60'], ${JSON.stringify({ cwd })})`;
  const worker = new Worker(script, { eval: true });
  await until(() => existsSync(join(cwd, 'pid')));
  await worker.terminate();
  const pid = Number(readFileSync(join(cwd, 'pid'), 'utf8'));
  await assert.rejects(until(() => !process.kill(pid, 0)), { code: 'ESRCH' });
});

test('several Workers run commands, each with its own environment', async () => {
  const script = `
    require('outcap').run(['sh', '-c', 'echo $NAME']).then((reply) => {
      require('node:worker_threads').parentPort.postMessage(reply.data.stdout);
    })`;
  const ask = (NAME) => once(new Worker(script, { eval: true, env: { ...process.env, NAME } }), 'message');
  assert.deepEqual(await Promise.all(['a', 'b', 'c'].map(ask)), [['a\n'], ['b\n'], ['c\n']]);
});
