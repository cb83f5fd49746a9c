'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const { BIN, CLIENTS, TOKEN, configured, connect, connectHttp, idIn, isGone, listen, said, sizeOf, until } = require('./support');

const sh = (script) => ['sh', '-c', script, 'sh'];
const count = { type: 'integer', required: true };
const CONFIG = {
  tools: [
    { name: 'seq', description: 'Counts', parameters: { count }, argv: ['seq', '{count}'] },
    { name: 'fail', description: 'Fails', argv: sh('echo missing header >&2; exit 2') },
    { name: 'cat', description: 'Reads stdin', argv: ['cat'] },
    { name: 'wait', description: 'Waits', argv: sh('sleep 600 & echo $!; wait') },
    { name: 'rows', description: 'Records', records: true, parameters: { count }, argv: [...sh(`echo careful >&2; seq "$1" | sed 's/.*/{"n":&}/'`), '{count}'] },
    { name: 'prose', description: 'Not records', records: true, argv: ['echo', 'hello there'] },
  ],
};

async function exercise(client) {
  const { tools } = await client.listTools();
  assert.ok(tools.some((tool) => tool.name === 'read_output') && !tools.some((tool) => tool.name === 'run_command'));
  const large = await client.call('seq', { count: 50_000 });
  assert.ok(sizeOf(large) <= 4096);
  assert.match(said(await client.call('read_output', { id: idIn(large), line: 25_000, limit: 3 })), /^25000\n25001\n25002\n/);

  const failed = await client.call('fail', {});
  assert.ok(failed.isError && !failed.structuredContent);
  assert.match(said(failed), /^Failed: exit code 2[^]*missing header/);
  assert.match(said(await client.call('cat', {})), /^Succeeded/);
  assert.ok((await client.call('seq', { count: '--version' })).isError);
  await assert.rejects(client.call('nothing', {}), { code: -32602 });

  const cancel = new AbortController();
  let pid;
  const onprogress = ({ message }) => (pid = Number(message)) && cancel.abort();
  await assert.rejects(client.call('wait', {}, { signal: cancel.signal, onprogress }));
  await until(() => isGone(pid));
}

for (const kind of CLIENTS) {
  test(`declared commands on stdio, with the client ${kind}`, async (t) => {
    await exercise(await connect(t, kind, [BIN, ...configured(t, CONFIG)]));
  });
}

test('declared commands over HTTP', { concurrency: true }, async (t) => {
  const { url } = await listen(t, configured(t, CONFIG));
  await Promise.all(CLIENTS.map((kind) => t.test(kind, async (t) => exercise(await connectHttp(t, kind, url)))));
});

test('over HTTP, a cancel that overtakes its call still stops it', async (t) => {
  const { url } = await listen(t, configured(t, CONFIG));
  const headers = {
    accept: 'application/json, text/event-stream',
    authorization: `Bearer ${TOKEN}`,
    'content-type': 'application/json',
    'mcp-session-id': (await connectHttp(t, '2.x', url)).transport.sessionId,
  };
  const post = (message) => fetch(url, { method: 'POST', headers, body: JSON.stringify({ jsonrpc: '2.0', ...message }) });
  assert.equal((await post({ method: 'notifications/cancelled', params: { requestId: 'late' } })).status, 202);
  assert.equal(await (await post({ id: 'late', method: 'tools/call', params: { name: 'fail' } })).text(), '');
});

test('a tool that returns records takes the record options', async (t) => {
  const client = await connect(t, '2.x', [BIN, ...configured(t, CONFIG)]);
  const rows = (options) => client.call('rows', { count: 20_000, ...options });
  assert.match(said(await rows({ jq_filter: '.[] | select(.n > 5)', offset: 1, limit: 1 })), /\n\{"n":7\}\n[^{]*careful/);
  assert.match(said(await rows({ stats_only: true })), /20000/);
  const capped = await rows({ max_output_bytes: 1024 });
  assert.ok(sizeOf(capped) <= 1024);
  assert.equal(said(await client.call('query_output', { id: idIn(capped), filter: '.[19999]' })), '{"n":20000}\n');
  assert.ok((await rows({ jq_filter: '.[' })).isError);
  const prose = await client.call('prose', { limit: 1 });
  assert.ok(prose.isError && /hello there[^]*JSON/.test(said(prose)));
});

test('cancels that race with the end of a call do no harm', async (t) => {
  const client = await connect(t, '2.x', [BIN, '--allow-run']);
  const call = (ms) => client.call('run_command', { argv: ['sleep', '0.05'] }, { signal: AbortSignal.timeout(ms) });
  for (let turn = 0; turn < 5; turn++) await Promise.allSettled(Array.from({ length: 20 }, (_, n) => call(n * 5 + turn)));
  await client.ping();
  await until(() => !String(spawnSync('pgrep', ['-P', client.pid, '-x', 'sleep']).stdout));
});

test('a watched command feeds its section, and ends with the server', async (t) => {
  const watch = [
    { section: 'DEV', description: 'The dev server', source: 'vite', argv: sh('printf "\\033[32mready\\033[0m $$\\n"; exec sleep 600') },
    { section: 'GONE', argv: ['no-such-program'] },
  ];
  const client = await connect(t, '2.x', [BIN, ...configured(t, { watch })]);
  const logs = async (section) => said(await client.call('get_section_logs', { section }));
  assert.equal(await logs(), 'Available sections:\n- DEV: The dev server\n- GONE\n');
  const [, pid] = await until(async () => (await logs('DEV')).match(/\[vite {4}\] ready (\d+)\n/));
  await until(async () => (await logs('GONE')).includes('no-such-program'));
  // `close` would kill a server that is slow to end.
  client.transport._process.stdin.end();
  await until(() => isGone(pid));
});

test('a wrong command line or configuration is refused at the start', (t) => {
  for (const [args, words] of [
    [['--confg', 'x'], /--config/],
    [['--config', '/no/such.json'], /Cannot read '\/no\/such.json'/],
    [configured(t, { tools: [{ name: 'x' }] }), /missing field `description`/],
    [['--allow-run', '--', 'other'], /second outcap-mcp/],
  ]) {
    const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8' });
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, words);
  }
});
