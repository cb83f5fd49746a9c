// Capture as a guest in processes of their own, each of which must exit by itself.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { closeSync, openSync, readFileSync } = require('node:fs');
const { test } = require('node:test');
const { tempDir } = require('./support');

/** Runs an async function, which may use the modules that `node -e` provides, in a new process. */
function spawn(main, options) {
  const argv = ['-e', `(${main})(() => require('outcap'), { fs, child_process, worker_threads })`];
  return spawnSync(process.execPath, argv, { encoding: 'utf8', timeout: 60_000, maxBuffer: 1e8, ...options });
}

function printed(main) {
  const { status, stdout, stderr } = spawn(main);
  assert.equal(status, 0, stderr);
  return [stdout, stderr];
}

test('code outside a capture prints as before, and so does an echo', () => {
  const main = async (load) => {
    const running = load().capture(() => new Promise((resolve) => setTimeout(resolve, 20)));
    console.log('outside');
    const work = () => (process.stdout.write('hunter2 hunt'), process.emitWarning('hunter2'));
    const shown = await load().capture(work, { echo: true, secrets: ['hunter2'] });
    const kept = await load().capture(() => process.stdout.write.bind(process.stdout));
    kept.value(`|${shown.stdout}|${(await running).isEmpty}`);
  };
  assert.deepEqual(printed(main), ['outside\n*** hunt|*** hunt|true', 'WARNING: ***\n']);
});

test('what was printed earlier is not captured, and an overlap is refused', () => {
  const main = async (load, { fs }) => {
    process.stdout.write('e'.repeat(2e6));
    const { capture } = load();
    const work = () => new Promise((resolve) => setTimeout(resolve, 20, fs.writeSync(1, 'inside')));
    const [first, second] = await Promise.allSettled([1, 2].map(() => capture(work, { fd: true })));
    console.error(first.value.stdout, second.reason.code);
  };
  const [stdout, stderr] = printed(main);
  assert.deepEqual([stdout.length, stderr], [2e6, 'inside CAPTURE_OVERLAP\n']);
});

test('a Worker that is terminated gives the descriptors back', () => {
  const main = async (_, { fs, worker_threads }) => {
    const script = `
      const outcap = require('outcap');
      outcap.capture(() => {
        require('fs').writeSync(1, 'lost');
        require('worker_threads').parentPort.postMessage('in');
        return outcap.run(['sleep', '0.3']);
      }, { fd: true })`;
    const worker = new worker_threads.Worker(script, { eval: true });
    await new Promise((resolve) => worker.once('message', resolve));
    await worker.terminate();
    await new Promise((resolve) => setTimeout(resolve, 400));
    fs.writeSync(1, 'back');
  };
  assert.deepEqual(printed(main), ['back', '']);
});

test('several Workers capture at once', () => {
  const main = async (_, { worker_threads }) => {
    const script = `
      const { parentPort, workerData } = require('worker_threads');
      require('outcap').capture(() => console.log(workerData)).then((c) => parentPort.postMessage(c.stdout))`;
    const ask = (workerData) => new Promise((resolve) => {
      new worker_threads.Worker(script, { eval: true, workerData }).once('message', resolve);
    });
    console.log(JSON.stringify(await Promise.all(['a', 'b', 'c'].map(ask))));
  };
  assert.deepEqual(printed(main), ['["a\\n","b\\n","c\\n"]\n', '']);
});

test('a fatal error during a capture of descriptors is still reported', () => {
  const main = (load) => {
    setTimeout(() => JSON.parse('{fatal'));
    load().capture(() => new Promise(() => {}), { fd: true });
  };
  assert.match(spawn(main).stderr, /SyntaxError/);
});

test('only the protocol reaches a protected stdout, be it a pipe or a file', (t) => {
  const main = async (load, { fs, child_process }) => {
    const { capture, protectStdout } = load();
    const stray = () => {
      console.log('hi');
      fs.writeSync(1, 'raw\n');
      child_process.execSync('echo kid', { stdio: 'inherit' });
      protectStdout().write('{}\n');
    };
    protectStdout();
    stray();
    const [plain, deep] = [await capture(stray), await capture(stray, { fd: true })];
    protectStdout().write(JSON.stringify([plain.stdout, deep.stdout]));
  };
  const stdout = `${'{}\n'.repeat(3)}["hi\\n","hi\\nraw\\nkid\\n"]`;
  assert.deepEqual(printed(main), [stdout, 'hi\nraw\nkid\nraw\nkid\n']);

  const path = `${tempDir(t)}/stdout`;
  const file = openSync(path, 'w');
  spawn(main, { stdio: ['ignore', file, 'ignore'] });
  closeSync(file);
  assert.equal(readFileSync(path, 'utf8'), stdout);
});

test('it works under Jest, which has a console of its own', () => {
  const config = JSON.stringify({ rootDir: `${__dirname}/jest-prints`, transform: {}, watchman: false, testTimeout: 120_000 });
  const jest = [require.resolve('jest/bin/jest'), '--runInBand', '--config', config];
  const { status, stdout, stderr } = spawnSync(process.execPath, jest, { encoding: 'utf8' });
  assert.equal(status, 0, stderr);
  assert.match(stdout, /console\.log\s+outside/);
  assert.doesNotMatch(stdout + stderr, /hello|careful/);
});
