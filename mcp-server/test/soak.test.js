// Mixed calls, 50 at a time, some of them cancelled. SOAK_CALLS=10000 makes it a long run.
'use strict';

const assert = require('node:assert/strict');
const { readFileSync, readdirSync } = require('node:fs');
const { test } = require('node:test');
const { BIN, connect, connectHttp, fixture, idIn, listen, said, until } = require('./support');

const CALLS = Number(process.env.SOAK_CALLS ?? 300);
const skip = process.platform !== 'linux' && 'it reads /proc';

function usage(pid) {
  const childrenOf = (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ').filter(Boolean);
  const descriptors = readdirSync(`/proc/${pid}/fd`);
  const mib = Math.round(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)[1] / 1024);
  const tasks = readdirSync(`/proc/${pid}/task`);
  return { children: tasks.flatMap(childrenOf).length, descriptors: descriptors.length, threads: tasks.length, mib };
}

/** A thread may end between two reads of /proc. */
function tryUsage(pid) {
  try {
    return usage(pid);
  } catch {
    return undefined;
  }
}

async function soak(t, client, pid, [small, large, failing, slow]) {
  const kinds = [
    async () => assert.ok(!(await client.call(...small)).isError),
    async () => assert.ok((await client.call(...failing)).isError),
    async () => {
      const id = idIn(await client.call(...large));
      assert.match(said(await client.call('grep_output', { id, pattern: '4999$' })), /^4999:/);
    },
    (n) => client.call(...slow, { signal: AbortSignal.timeout(n % 40) }).catch(() => {}),
    async () => assert.ok((await client.call('read_output', { id: 'gone' })).isError),
  ];
  async function run(count) {
    let started = 0;
    const worker = async () => {
      while (started < count) await kinds[started % kinds.length](started++);
    };
    await Promise.all(Array.from({ length: 50 }, worker));
  }
  // Pools and helpers start at their first use.
  for (const kind of kinds) await kind(20);
  const before = await until(() => tryUsage(pid));
  const mib = [];
  for (let quarter = 0; quarter < 4; quarter++) {
    await run(CALLS / 4);
    mib.push((await until(() => tryUsage(pid))).mib);
  }
  const isBack = (now) => ['children', 'descriptors', 'threads'].every((key) => now?.[key] <= before[key]) && now;
  const after = await until(() => isBack(tryUsage(pid)));
  t.diagnostic(JSON.stringify({ before, after, mib }));
  // A short run ends while V8 is still sizing its heap.
  if (CALLS >= 10_000) assert.ok(mib[3] < 1.5 * mib[1]);
}

const run = (...argv) => ['run_command', { argv }];
const COMMANDS = [run('true'), run('seq', '5000'), run('false'), run('sh', '-c', 'sleep 600 & wait')];
const SDK = [['lines', { count: 1 }], ['lines', { count: 5000 }], ['throws', { count: 1 }], ['waits', {}]];
const OTHER = ['--', process.execPath, fixture('sdk-server.js'), '2.x'];

for (const [name, args, calls] of [
  ['commands', [BIN, '--allow-run'], COMMANDS],
  ['the proxy', [BIN, ...OTHER], SDK],
  ['the middleware', [fixture('sdk-server.js'), '2.x', '{}'], SDK],
]) {
  test(`nothing is left behind by ${name}`, { skip }, async (t) => {
    const client = await connect(t, '2.x', args);
    await soak(t, client, client.pid, calls);
  });
}

// Idle connections take seconds to close.
for (const kind of process.env.SOAK_CALLS ? ['2.x', '2026-07-28'] : []) {
  for (const [name, args, calls] of [['commands', ['--allow-run'], COMMANDS], ['the proxy', OTHER, SDK]]) {
    test(`nothing is left behind by ${name} over HTTP, with the client ${kind}`, { skip }, async (t) => {
      const { url, pid } = await listen(t, args);
      await soak(t, await connectHttp(t, kind, url), pid, calls);
    });
  }
}
