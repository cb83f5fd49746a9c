'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { test } = require('node:test');
const { BIN, CLIENTS, TOKEN, cancelQuery, configured, connect, connectHttp, fixture, idIn, isGone, listen, makeClient, said, sizeOf, tempDir, until } = require('./support');

const real = (name) => require.resolve(`@modelcontextprotocol/server-${name}/dist/index.js`);
const proxied = (...args) => [BIN, '--grace-ms', '1000000', '--', process.execPath, ...args];

test('one record of a 5 MB file is found in two small replies of server-filesystem', async (t) => {
  const dir = tempDir(t);
  const path = join(dir, 'users.json');
  const users = Array.from({ length: 50_000 }, (_, id) => ({ id, email: `user${id}@example.com`, plan: id % 7 ? 'free' : 'paid', logins: id % 90 }));
  writeFileSync(path, JSON.stringify(users, null, 2));
  const client = await connect(t, '1.x', proxied(real('filesystem'), dir));
  await client.listTools();
  const digest = await client.call('read_text_file', { path });
  assert.match(said(digest), /^50000 records[^]*email/);
  const found = await client.call('query_output', { id: idIn(digest), filter: '.[] | select(.id == 31337)' });
  assert.deepEqual(JSON.parse(said(found)), users[31337]);
  assert.ok(sizeOf(digest) <= 4096 && sizeOf(found) < 200);
});

/** What a client sees of server-everything. */
async function tour(open) {
  const client = makeClient('2.x', { sampling: {}, elicitation: {}, roots: {} });
  client.setRequestHandler('sampling/createMessage', () => ({ model: 'm', role: 'assistant', content: { type: 'text', text: 'sampled' } }));
  client.setRequestHandler('elicitation/create', () => ({ action: 'decline' }));
  client.setRequestHandler('roots/list', () => ({ roots: [{ uri: 'file:///project' }] }));
  const progress = [];
  client.setNotificationHandler('notifications/progress', ({ params }) => progress.push(params));
  await open(client);
  const seen = { info: client.getServerVersion(), capabilities: client.getServerCapabilities(), ping: await client.ping() };
  await until(async () => !(await client.call('get-roots-list', {})).isError);
  for (const [name, args] of [
    ['echo', { message: 'é語🍋' }],
    ['get-sum', { a: 'wrong' }],
    ['get-tiny-image', {}],
    ['get-annotated-message', { messageType: 'error', includeImage: true }],
    ['get-structured-content', { location: 'Chicago' }],
    ['get-resource-links', { count: 3 }],
    ['get-roots-list', {}],
    ['trigger-sampling-request', { prompt: 'hi' }],
    ['trigger-elicitation-request', {}],
    ['trigger-long-running-operation', { duration: 0.3, steps: 3 }],
    ['no-such-tool', {}],
  ]) {
    seen[name] = await client.call(name, args, { _meta: { progressToken: name } }).catch(String);
  }
  await until(() => progress.length === 3);
  const { resources } = await client.listResources();
  const { tools } = await client.listTools();
  return {
    ...seen,
    progress,
    tools: tools.filter((tool) => !/_/.test(tool.name)).map((tool) => ({ ...tool, outputSchema: (tool.outputSchema?.anyOf?.[0] ?? tool.outputSchema)?.properties })),
    resources: await Promise.all(resources.map(({ uri }) => client.readResource({ uri }))),
    templates: await client.listResourceTemplates(),
    prompts: await client.listPrompts(),
    prompt: await client.getPrompt({ name: 'args-prompt', arguments: { city: 'Oslo' } }),
    completion: await client.complete({ ref: { type: 'ref/prompt', name: 'completable-prompt' }, argument: { name: 'department', value: 'E' } }),
  };
}

test('server-everything behaves as it does directly, on stdio and over HTTP', async (t) => {
  const server = [real('everything'), 'stdio'];
  const [direct, stdio, http] = await Promise.all([
    tour((client) => connect(t, '2.x', server, client)),
    tour((client) => connect(t, '2.x', proxied(...server), client)),
    tour(async (client) => connectHttp(t, '2.x', (await listen(t, proxied(...server).slice(1))).url, client)),
  ]);
  assert.ok(/sampled/.test(said(direct['trigger-sampling-request'])));
  assert.deepEqual(stdio, direct);
  assert.deepEqual(http, direct);
});

async function exercise(client) {
  const large = await client.call('rows', { count: 5000 });
  assert.equal(said(await client.call('query_output', { id: idIn(large), filter: '.rows | length' })), '5000\n');
  await client.listTools();
  assert.equal(said(await client.call('strays', {})), 'done');
  assert.match(said(await client.call('get_section_logs', { section: 'server' })), /\[stdout {2}\] rawkid/);
  assert.match(said(await client.call('prints', { word: 'glued', calls: 1 })), /done/);
  assert.deepEqual(client.errors, []);
  await assert.rejects(client.call('crash', {}), /exited with code 3[^]*out of luck/);
}

for (const kind of CLIENTS) {
  test(`large results, stray prints and a crash, with the client ${kind}`, async (t) => {
    await exercise(await connect(t, kind, proxied(fixture('sdk-server.js'), '2.x')));
  });
}

test('the same over HTTP', { concurrency: true }, async (t) => {
  const { url } = await listen(t, proxied(fixture('sdk-server.js'), '2.x').slice(1));
  await Promise.all(CLIENTS.map((kind) => t.test(kind, async (t) => exercise(await connectHttp(t, kind, url)))));
});

test('a result of 100 MB becomes a digest', async (t) => {
  const client = await connect(t, '2.x', proxied(fixture('raw-server.js')));
  const result = await client.call('huge', {});
  assert.match(said(await client.call('read_output', { id: idIn(result), line: -1 })), /^the end/);
});

test('64-bit integers keep their digits, on stdio and over HTTP', async (t) => {
  const request = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"inode"}}\n';
  const direct = String(spawnSync(process.execPath, [fixture('raw-server.js')], { input: request }).stdout);
  assert.match(direct, /9007199254740997/);
  assert.equal(String(spawnSync(process.execPath, proxied(fixture('raw-server.js')), { input: request }).stdout), direct);

  const { url } = await listen(t, proxied(fixture('raw-server.js')).slice(1));
  const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
  const first = await fetch(url, { method: 'POST', headers, body: '{"jsonrpc":"2.0","id":0,"method":"initialize"}' });
  headers['mcp-session-id'] = first.headers.get('mcp-session-id');
  assert.equal(await (await fetch(url, { method: 'POST', headers, body: request })).text(), `event: message\ndata: ${direct}\n`);
  assert.equal((await (await fetch(url, { method: 'PUT', headers })).json()).error.code, 'METHOD_NOT_ALLOWED');
  assert.equal((await fetch(url, { method: 'DELETE', headers })).status, 200);
  assert.equal((await fetch(url, { method: 'POST', headers, body: request })).status, 404);
});

test('a batch is bounded, and answered as one', () => {
  const call = (id, name, args) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } });
  const input = JSON.stringify([call(1, 'inode'), call(2, 'closed', { give: 'large' }), call(3, 'get_section_logs')]);
  const stdout = String(spawnSync(process.execPath, proxied(fixture('raw-server.js')), { input }).stdout);
  assert.deepEqual(JSON.parse(stdout).map(({ id }) => id).sort(), [1, 2, 3]);
  assert.ok(stdout.length < 5000 && stdout.includes('9007199254740997'));
});

test('a cancelled query ends', async (t) => {
  const config = configured(t, { options: { filter_timeout_ms: 1e6 } });
  const client = await connect(t, '2.x', [BIN, ...config, '--', process.execPath, fixture('raw-server.js')]);
  await cancelQuery(client, idIn(await client.call('closed', { give: 'large' })));
});

test('a server that stays after its stdin has ended is ended', () => {
  const { status } = spawnSync(process.execPath, [BIN, '--grace-ms', '1', '--', 'sleep', '600']);
  assert.ok([143, 137].includes(status));
});

test('past the most sessions, the idlest ends with its server', async (t) => {
  const { url, pid } = await listen(t, ['--max-sessions', '1', ...proxied(fixture('raw-server.js')).slice(1)]);
  const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
  const begin = async () => (await fetch(url, { method: 'POST', headers, body: '{"jsonrpc":"2.0","id":0,"method":"initialize"}' })).text();
  await begin();
  const first = Number(spawnSync('pgrep', ['-P', pid]).stdout);
  assert.ok(!isGone(first));
  await begin();
  await until(() => isGone(first));
});

test('a server that does not start is named', () => {
  const { status, stderr } = spawnSync(process.execPath, [BIN, '--', 'no-such-server'], { encoding: 'utf8' });
  assert.equal(status, 127);
  assert.match(stderr, /'no-such-server' did not start/);
});
