'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { writeSync } = require('node:fs');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const { capture } = require('outcap');
const { tempDir } = require('./support');

const ACTS = {
  out: () => console.log('hello'),
  bytes: () => process.stdout.write(Buffer.from('\x1b[1mthere\x1b[0m\n')),
  err: () => console.error('careful'),
  warn: () => process.emitWarning('first'),
  old: () => process.emitWarning('second', { type: 'DeprecationWarning' }),
};
const [FIRST, SECOND] = ['WARNING: first\n', 'WARNING (DeprecationWarning): second\n'];
const FORMS = {
  '': '',
  out: '[stdout]\nhello\n\n',
  'out bytes out': '[stdout]\nhello\nthere\nhello\n\n',
  err: '[stderr]\ncareful\n\n',
  'err out': '[stdout]\nhello\n\n[stderr]\ncareful\n\n',
  warn: `[warnings]\n${FIRST}\n`,
  'warn old': `[warnings]\n${FIRST}${SECOND}\n`,
  'old err out': `[stdout]\nhello\n\n[stderr]\ncareful\n\n[warnings]\n${SECOND}\n`,
};

test('each kind has its own part', async () => {
  for (const fd of [false, true]) {
    for (const [acts, form] of Object.entries(FORMS)) {
      const c = await capture(() => (acts.split(' ').forEach((act) => ACTS[act]?.()), 42), { fd });
      assert.deepEqual([String(c), c.fit().data], [`${form}=> 42`, `${form}=> 42`]);
      assert.deepEqual([c.success, c.value, c.error, c.isEmpty], [true, 42, undefined, !acts]);
      assert.equal(c.stderr, acts.includes('err') ? 'careful\n' : '');
      assert.match(c.stdout, /^(hello\n|there\n)*$/);
      assert.equal(c.warnings.length, form.split('WARNING').length - 1);
    }
  }
});

test('a throw is reported after the output so far', async () => {
  const error = new TypeError('outer', { cause: new Error('inner') });
  const c = await capture(async () => {
    console.log('so far');
    await turn();
    throw error;
  });
  assert.deepEqual([c.success, c.error], [false, error]);
  assert.match(`${c}`, /^\[stdout]\nso far\n\n\[ERROR] TypeError\nouter\n\n\[Backtrace]\n +at [^]*inner/);
  assert.equal(JSON.parse(JSON.stringify(c)).error.message, 'outer');
  assert.equal(String(await capture(() => Promise.reject('no'))), '[ERROR] string\nno');
});

test('a wrong call rejects, and leaves no hook', async () => {
  await assert.rejects(capture('text'), { code: 'INVALID_ARGUMENT' });
  await assert.rejects(capture(() => {}, { ecoh: true }), { code: 'UNKNOWN_OPTION' });
  assert.equal(Object.hasOwn(process.stdout, 'write'), false);
});

test('write keeps its contract', async () => {
  const c = await capture(async () => {
    await new Promise((resolve) => process.stdout.write('6869', 'hex', resolve));
    await new Promise((resolve) => process.stdout.write('ab🍋'.slice(0, 3), resolve));
    assert.throws(() => process.stdout.write(1), { code: 'ERR_INVALID_ARG_TYPE' });
    process.emitWarning(new RangeError('far'));
  });
  assert.deepEqual([c.error, c.stdout], [undefined, 'hiab\ufffd']);
  assert.deepEqual(c.warnings, [{ type: 'RangeError', message: 'far' }]);
});

test('the console formats as it always does', async () => {
  const c = await capture(() => {
    console.log('%s%%', 5, { a: 1n });
    console.group('group');
    console.log('inside');
    console.groupEnd();
    console.log();
  });
  assert.equal(c.stdout, '5% { a: 1n }\ngroup\n  inside\n\n');
});

test('captures nest, and then everything is as it was', async () => {
  const state = () => [process.stdout.write, process.stderr.write, process.emitWarning, console.log];
  const before = state();
  const outer = await capture(async () => {
    console.log('a');
    const quiet = await capture(() => (console.log('b'), void turn().then(() => console.log('late'))));
    const loud = await capture(() => console.log('c'), { echo: true });
    const half = await capture(() => (ACTS.out(), ACTS.err(), ACTS.warn()), { stderr: false });
    await turn();
    return [quiet.stdout, loud.stdout, `${half}`];
  });
  assert.deepEqual(outer.value, ['b\n', 'c\n', '[stdout]\nhello\n']);
  assert.deepEqual([outer.stdout, outer.stderr, outer.warnings.length], ['a\nc\nlate\n', 'careful\n', 1]);
  assert.deepEqual(state(), before);
});

test('200 captures at once lose and misplace nothing', async () => {
  const print = async (name) => {
    for (let line = 0; line < 10_000; line++) {
      if (line % 10) process.stdout.write(`${name} ${line}\n`);
      else console.log(name, line);
      if (line % 500 === 0) await turn();
    }
  };
  const all = await Promise.all(Array.from({ length: 200 }, (_, name) => capture(() => print(name))));
  const lines = Array.from({ length: 10_000 }, (_, line) => `@ ${line}\n`).join('');
  all.forEach((c, name) => assert.ok(c.stdout === lines.replaceAll('@', name)));
});

test('descriptors keep their order with prints, and no size of write deadlocks', async (t) => {
  const work = () => {
    console.log('one');
    execFileSync('sh', ['-c', 'echo two; echo err >&2'], { stdio: 'inherit' });
    console.log('three');
    writeSync(1, 'g'.repeat(3e6));
  };
  const c = await capture(work, { fd: true, dir: tempDir(t) });
  assert.ok(c.stdout === `one\ntwo\nthree\n${'g'.repeat(3e6)}` && c.stderr === 'err\n');
  assert.ok(JSON.stringify(c.fit({ maxOutputBytes: 1024 })).length <= 1024);
});

test('the JSON of a result holds any value, and no secret', async () => {
  const json = async (work) => JSON.parse(JSON.stringify(await capture(work, { secrets: ['hunter2'] })));
  assert.deepEqual((await json(() => ['hunter2', 2n ** 64n])).value, ['***', '18446744073709551616']);
  assert.equal((await json(() => Promise.reject(new Error('not hunter2')))).error.message, 'not ***');
});
