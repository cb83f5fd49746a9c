'use strict';

const assert = require('node:assert/strict');
const { AsyncResource } = require('node:async_hooks');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setImmediate: tick, setTimeout: sleep } = require('node:timers/promises');
const { Capture, executeCommand, read } = require('outcap');
const om = require('outcap/output-manager');
const { tempDir } = require('./support');

const silent = (options) => new Capture({ suppressConsole: true, ...options });
const SPEAKERS = {
  Capture: 'new (require("outcap").Capture)()',
  'the drop-in': 'require("outcap/output-manager")',
};

function start(code) {
  return spawn(process.execPath, ['-e', code], { cwd: __dirname });
}

/** What `code` prints into a pipe whose reader starts late. */
function readLate(code) {
  const args = ['-c', '"$0" -e "$1" | (sleep 0.4; cat)', process.execPath, code];
  return spawnSync('sh', args, { cwd: __dirname, encoding: 'utf8', maxBuffer: Infinity }).stdout;
}

test('settings decide only what is shown, and on which stream', () => {
  const code = `
    const out = ${SPEAKERS.Capture};
    out.info('a\\x1b]0;title\\x07'); out.debug('b'); out.warn('c');
    out.configure({ json: true }); out.raw('d'); out.blank();
    out.configure({ quiet: true }); out.info('e'); out.error('f', 'T');
    console.log(JSON.parse(out.render('json')).length, out.verbosity);`;
  const run = (env) => spawnSync(process.execPath, ['-e', code], { cwd: __dirname, env, encoding: 'utf8' });
  const { stdout, stderr } = run({ NO_COLOR: '1' });
  assert.equal(stdout, 'ℹ️ a\n{"type":"raw","content":"d"}\n6 quiet\n');
  assert.equal(stderr, '⚠️ c\n{"type":"error","errorType":"T","message":"f"}\n');
  assert.ok(run({ FORCE_COLOR: '1' }).stdout.startsWith('\x1b[34mℹ️ a\x1b[39m\n{'));
});

test('a replaced process.stdout.write sees what is shown', (t) => {
  const write = t.mock.method(process.stdout, 'write', () => true);
  new Capture().raw('seen');
  write.mock.restore();
  assert.equal(write.mock.calls[0].arguments[0], 'seen\n');
});

test('mistakes are structured errors', async () => {
  assert.throws(() => new Capture({ suppress_console: true }), { code: 'UNKNOWN_OPTION' });
  assert.throws(() => silent().render('xml'), { code: 'INVALID_OUTPUT_FORMAT' });
  assert.throws(() => silent().render('text', { command: 'no' }), { code: 'UNKNOWN_COMMAND' });
  assert.throws(() => silent().readSection('no'), { code: 'UNKNOWN_SECTION' });
  assert.throws(() => silent().command('no'), { code: 'INVALID_ARGUMENT' });
  const call = executeCommand('a', assert.fail, { outputFormat: 'xml' });
  await assert.rejects(call, { code: 'INVALID_OUTPUT_FORMAT' });
});

test('queued text of any width survives, in several captures at once', () => {
  const words = ['', 'plain', 'é', '語'.repeat(20_000), '🍋', 'half\ud83c', '\udf4bhalf', '\0\n'];
  const captures = [silent(), silent()];
  const said = [[], []];
  for (let n = 0; n < 3000; n++) {
    const [which, word] = [(n >> 9) % 2, words[n % 700 < 600 ? 1 : n % words.length]];
    captures[which].error(word, n % 3 ? word : undefined);
    const whole = word.toWellFormed();
    said[which].push({ message: whole, type: (n % 3 && whole) || 'Error' });
  }
  assert.deepEqual(captures.map((capture) => JSON.parse(capture.render('grouped')).error), said);
});

test('long views are whole, also after a collection and when a Worker ends holding one', () => {
  const code = `
    const out = new (require('outcap').Capture)({ suppressConsole: true });
    const lines = Array.from({ length: 90000 }, (_, n) => 'line ' + n + ' ' + 'x'.repeat(50));
    lines.forEach((line) => out.info(line));
    globalThis.views = ['grouped', 'markdown', 'grouped'].map((view) => out.render(view)).slice(0, 2);
    gc();
    assert.deepEqual(JSON.parse(views[0]).info, lines);
    assert.ok(views[1] === lines.map((line) => 'ℹ️ ' + line + '\\n').join('\\n'));`;
  const inWorker = JSON.stringify(`const assert = require('assert'); ${code}`);
  const args = ['--expose-gc', '-e', `${code}; new worker_threads.Worker(${inWorker}, { eval: true })`];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: __dirname, encoding: 'utf8' });
  assert.deepEqual([status, stderr], [0, '']);
});

test('a thousand concurrent commands never mix', async () => {
  const [out, other] = [silent(), silent()];
  const work = (n) =>
    out.command('job', async (job) => {
      out.raw(`${n}a`);
      await (n % 2 ? tick() : sleep(n % 5));
      await other.command('elsewhere', () => out.command('child', () => tick().then(() => out.raw(`${n}b`))));
      out.raw(`${n}c`);
      return job;
    });
  const jobs = await Promise.all(Array.from({ length: 1000 }, (_, n) => work(n)));
  for (const [n, job] of jobs.entries()) {
    assert.equal(job.render(), `${n}a\n${n}b\n${n}c\n`);
    const { raw, children } = JSON.parse(job.render('grouped'));
    assert.deepEqual([raw, children[0].output.raw], [[`${n}a`, `${n}c`], [`${n}b`]]);
    job.release();
  }
  assert.equal(out.render() + other.render(), '');
});

test('a section is followed with a cursor', () => {
  const out = silent();
  const build = out.section('BUILD', { description: 'Compiler output' });
  const time = new Date(2024, 4, 1, 12, 30, 45);
  build.log('0%', { key: 'progress', time });
  build.error('no\x1b[31m main', { source: 'WASM', time: time.getTime() });
  const { text, cursor } = build.read();
  assert.equal(text, '12:30:45 [BUILD   ] 0%\n12:30:45 [WASM    ] no main\n');
  build.log('100%', { key: 'progress', time });
  assert.equal(out.readSection('BUILD', { cursor }).text, '12:30:45 [BUILD   ] 100%\n');
  assert.deepEqual(out.sections(), [{ title: 'BUILD', description: 'Compiler output' }]);
});

test('fit finds a declared error among lookalikes', async (t) => {
  const [out, dir] = [silent(), tempDir(t)];
  out.info('outside');
  out.command('build', () => {
    for (let n = 0; n < 5000; n++) {
      out.info(`error handler ${n} failed: fatal exception\nsecond line`);
      if (n === 2500) out.error('the widget is purple');
    }
  });
  const reply = out.fit({ command: 'build', maxOutputBytes: 1024, dir });
  assert.match(reply.digest, /5003.*the widget is purple/);
  assert.equal(await read(reply.file_ref.id, { all: true, dir }), out.render('text', { command: 'build' }));
});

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
      tick().then(() => om.raw('late'));
      om.configure({ suppressConsole: true });
    });
  const results = await Promise.all(Array.from({ length: 100 }, (_, n) => call(n)));
  await sleep(1);
  for (const [n, { success, data }] of results.entries()) {
    assert.deepEqual([success, data.info, data.children[0].output.raw], [true, [n], [n]]);
  }
  assert.deepEqual(log.mock.calls.map((call) => call.arguments[0]), ['{"type":"info","message":7}', 7]);
  const { info, raw } = om.getCapturedOutput();
  assert.deepEqual([info, raw, om.getCurrentCommand()], [['before'], [], 'outer']);
});

test('what is said after a call has returned reaches no later call', async () => {
  let late;
  await executeCommand('first', (own) => {
    late = AsyncResource.bind(() => [om.info('late'), own.info('late')]);
  });
  const { data } = await executeCommand('second', () => {
    late();
    om.info('own');
  });
  assert.deepEqual(data.info, ['own']);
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

for (const [name, speaker] of Object.entries(SPEAKERS)) {
  test(`${name} loses and reorders nothing behind a slow pipe at process.exit`, () => {
    const printed = readLate(`
      const out = ${speaker};
      for (let n = 0; n < 20000; n++) (n % 3 ? out.raw(n + '.'.repeat(50)) : console.log('%d', n));
      process.exit(0);`);
    const numbers = printed.trimEnd().split('\n').map(Number.parseFloat);
    assert.deepEqual(numbers, [...Array(20_000).keys()]);
  });

  test(`${name} is heard at exit although the host had filled the pipe`, () => {
    const printed = readLate(`console.log('x'.repeat(1 << 21)); ${speaker}.raw('last'); process.exit(0);`);
    assert.ok(printed.endsWith('last\n'));
  });

  test(`${name} is quiet on a closed pipe`, async () => {
    const child = start(`
      const out = ${speaker};
      (async () => {
        for (let n = 0; n < 20000; n++) {
          out.info('line ' + n);
          if (n % 100 === 0) await new Promise(setImmediate);
        }
      })();`);
    await once(child.stdout, 'data');
    child.stdout.destroy();
    assert.deepEqual(await Promise.all([text(child.stderr), once(child, 'exit')]), ['', [0, null]]);
  });

  test(`${name} prints through a Worker's own stdout`, async () => {
    const { Worker } = require('node:worker_threads');
    const worker = new Worker(`${speaker}.raw('from a worker')`, { eval: true, stdout: true });
    assert.equal(await text(worker.stdout), 'from a worker\n');
  });
}

test('iterators give their items, a table takes its header apart, and a view takes a bare name', () => {
  const out = silent();
  out.info('outside');
  out.command('show', () => {
    out.list(new Map([['a', 1]]).keys());
    out.table(['NAME', 'N'], new Map([['a', 1]]).entries());
    out.section('T', ['x'].values());
  });
  assert.equal(out.render('text', 'show'), '- a\nNAME  N\na     1\nT:\nx\n\n');
});
