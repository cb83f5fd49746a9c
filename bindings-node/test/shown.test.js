// What a capture and the drop-in show, in processes of their own.
'use strict';

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { Capture } = require('outcap');

const SPEAKERS = {
  Capture: 'new (require("outcap").Capture)()',
  'the drop-in': 'require("outcap/output-manager")',
};

function start(code) {
  return spawn(process.execPath, ['-e', code], { cwd: __dirname });
}

/** What `code` prints on both streams, into one pipe whose reader stalls after the first byte. */
function readLate(code) {
  const args = ['-c', '"$0" -e "$1" 2>&1 | (dd bs=1 count=1; sleep 0.3; cat)', process.execPath, code];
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

  test(`${name} keeps the order of stdout and stderr in one slow pipe`, () => {
    const printed = readLate(`
      const out = ${speaker};
      out.configure({ noColor: true });
      for (let n = 0; n < 20000; n++) [() => out.raw('' + n), () => out.warn(n), () => console.log('%d', n)][n % 3]();
      process.exit(0);`);
    assert.deepEqual(printed.match(/\d+/g).map(Number), [...Array(20_000).keys()]);
  });

  test(`${name} loses nothing of a batch that is under way, or that is said at exit`, async () => {
    const child = start(`
      const out = ${speaker};
      out.raw('first');
      process.on('exit', () => out.raw('last'));
      process.stdout.write('a'.repeat(1 << 21), () => setImmediate(process.exit));
      process.stdout.write('語'.repeat(1 << 21));
      process.stdout.write(Buffer.from('\\n'));
      out.raw('queued');`);
    assert.ok((await text(child.stdout)) === `first\n${'a'.repeat(1 << 21)}${'語'.repeat(1 << 21)}\nqueued\nlast\n`);
  });

  test(`${name} does not make the host's own writes block`, { timeout: 120_000 }, async (t) => {
    const child = start(`${speaker}.raw('first'); process.stdout.write('x'.repeat(1 << 23)); console.error('on');`);
    t.after(() => child.kill());
    await once(child.stderr, 'data');
    assert.equal((await text(child.stdout)).length, 6 + (1 << 23));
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
