'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const { setImmediate: tick, setTimeout: sleep } = require('node:timers/promises');
const { Capture, Catalogue, colorEnabled, executeCommand, formatTable, read } = require('outcap');
const { tempDir } = require('./support');

const silent = (options) => new Capture({ suppressConsole: true, ...options });

test('mistakes are structured errors', async () => {
  assert.throws(() => new Capture({ suppress_console: true }), { code: 'UNKNOWN_OPTION' });
  assert.throws(() => silent().render('xml'), { code: 'INVALID_OUTPUT_FORMAT' });
  assert.throws(() => silent().render('text', { command: 'no' }), { code: 'UNKNOWN_COMMAND' });
  assert.throws(() => silent().readSection('no'), { code: 'UNKNOWN_SECTION' });
  assert.throws(() => silent().command('no'), { code: 'INVALID_ARGUMENT' });
  const call = executeCommand('a', assert.fail, { outputFormat: 'xml' });
  await assert.rejects(call, { code: 'INVALID_OUTPUT_FORMAT' });
});

test('a misspelt option is refused by every call that takes options', () => {
  const out = silent();
  const calls = [
    ['command', () => out.render('text', { comand: 'a' })],
    ['numbered', () => out.list([], { numberd: true })],
    ['header', () => out.table([], { headers: true })],
    ['description', () => out.section('A', 'text', { descripton: 'a' })],
    ['source', () => out.section('A').log('a', { sorce: 'a' })],
    ['noColor', () => colorEnabled('stdout', { no_color: true })],
    ['requestId', () => new Catalogue({ A: { message: 'a' } }).error('A', {}, { requestID: '1' })],
    ['env', () => require('outcap/commander').addFlags(new (require('commander').Command)(), { enV: 'A' })],
  ];
  for (const [nearest, call] of calls) {
    assert.throws(call, (error) => error.code === 'UNKNOWN_OPTION' && error.context.nearest === nearest);
  }
  assert.throws(() => out.section('A').log('a', { time: 'noon' }), { code: 'INVALID_OPTION' });
  out.section('B', { description: undefined });
  assert.equal(out.render(), '');
});

test('a table is laid out as formatTable does it, in space that grows with its cells', () => {
  const rows = Array.from({ length: 5000 }, (_, n) => [n ? '語' : 'x'.repeat(50_000), n]);
  const [wide, sparse] = [silent(), silent()];
  wide.table(['A', 'B'], rows);
  assert.ok(wide.render() === formatTable(['A', 'B'], rows, 'table', { condensed: true, noColor: true }));
  sparse.table(rows.map((_, n) => ({ [`k${n}`]: n })));
  assert.ok(sparse.render() === rows.map((_, n) => `{"k${n}":${n}}\n`).join(''));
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
