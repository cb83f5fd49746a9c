'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { Capture, fit } = require('outcap');
const { Tools, wrap } = require('outcap/mcp');
const { cancelQuery, connect, fixture, idIn, said, sizeOf, tempDir, until } = require('./support');

const wrapped = (t, server, client, options) => connect(t, client, [fixture('sdk-server.js'), server, JSON.stringify(options)]);

for (const [server, kind] of [['1.x', '1.x'], ['2.x', '2.x'], ['2.x', '2026-07-28']]) {
  test(`a wrapped ${server} server, with the client ${kind}`, async (t) => {
    const client = await wrapped(t, server, kind, { exempt: ['whole'], recordTools: ['rows'], filterTimeoutMs: 1e6 });

    await t.test('bounds a large result before any list', async () => {
      const result = await client.call('lines', { count: 50_000 });
      assert.ok(sizeOf(result) <= 4096);
      assert.match(said(await client.call('read_output', { id: idIn(result), line: 25_000, limit: 1 })), /^line 25000\n/);
    });
    await t.test('keeps output schemas valid', async () => {
      const { tools } = await client.listTools();
      const schemaOf = (name) => tools.find((tool) => tool.name === name).outputSchema;
      assert.deepEqual(schemaOf('rows').anyOf[0].properties, schemaOf('whole').properties);
      assert.equal((await client.call('rows', { count: 2 })).structuredContent.rows.length, 2);
      assert.equal((await client.call('whole', { count: 5000 })).structuredContent.rows.length, 5000);
      const large = await client.call('rows', { count: 5000 });
      assert.ok(sizeOf(large) <= 4096);
      assert.deepEqual(large.structuredContent, { outcap: { text: said(large) } });
      const found = await client.call('query_output', { id: idIn(large), filter: '.rows[4999].name' });
      assert.equal(said(found), '"row 4999"\n');
    });
    await t.test('takes record options', async () => {
      const result = await client.call('rows', { count: 5000, jq_filter: '.[].n', offset: 10, limit: 2 });
      assert.equal(said(result), '10\n11\n');
      assert.ok((await client.call('rows', { count: 1, limit: 'x' })).isError);
    });
    await t.test('keeps a failure a failure', async () => {
      const result = await client.call('throws', { count: 9000 });
      assert.ok(result.isError && sizeOf(result) <= 4096 && idIn(result));
    });
    await t.test('gives each call its own prints, and the protocol none', async () => {
      const results = await Promise.all([client.call('prints', { word: 'a', calls: 2 }), client.call('prints', { word: 'b', calls: 2 })]);
      assert.deepEqual(results.map(said), ['done\n[stdout]\na\na', 'done\n[stdout]\nb\nb']);
      assert.equal(said(await client.call('strays', {})), 'done');
      await until(() => client.log.includes('logged a') && client.log.includes('rawkid'));
      assert.deepEqual(client.errors, []);
    });
    await t.test('puts prints in both fields', async () => {
      const result = await client.call('chatty', { count: 0 });
      assert.equal(said(result), '{"rows":[]}\n[stdout]\ncounting\n');
      assert.deepEqual(result.structuredContent, { rows: [], outcap: { prints: '[stdout]\ncounting\n' } });
    });
    await t.test('ends a cancelled query', async () => cancelQuery(client, idIn(await client.call('lines', { count: 9000 }))));
    await t.test('serves sections', async () => {
      await client.call('builds', {});
      assert.match(said(await client.call('get_section_logs', { section: 'BUILD' })), /^\d\d:\d\d:\d\d \[BUILD {3}\] compiled\n$/);
    });
  });
}

test('an SDK that lacks what wrap hooks is refused', async (t) => {
  t.mock.method(process, 'emitWarning', () => {});
  const { McpServer } = require('@modelcontextprotocol/server');
  const { StdioServerTransport } = require('@modelcontextprotocol/server/stdio');
  const make = () => new McpServer({ name: 'test', version: '1' });
  const refusal = (part) => ({ code: 'UNSUPPORTED_SERVER', message: new RegExp(part) });
  for (const server of [undefined, {}, Object.assign(make().server, { _requestHandlers: new Map() })]) {
    assert.throws(() => wrap(server), refusal('_requestHandlers'));
  }
  const transport = Object.assign(new StdioServerTransport(), { _stdout: undefined });
  await assert.rejects(wrap(make(), { prints: 'none' }).connect(transport), refusal('_stdout'));
  assert.equal(process.emitWarning.mock.callCount(), 4);
});

test('stderr joins a result when asked to', async (t) => {
  const client = await wrapped(t, '2.x', '2.x', { prints: 'all' });
  assert.match(said(await client.call('prints', { word: 'a', calls: 1 })), /\[stderr\]\nlogged a/);
});

for (const args of [[fixture('cli.js'), 'mcp'], ['--no-warnings', fixture('cli.js')]]) {
  test(`a commander program serves its commands (${args.length === 2 && args[1] === 'mcp' ? 'subcommand' : 'top level'})`, async (t) => {
    const client = await connect(t, '2.x', args);
    const names = (await client.listTools()).tools.map((tool) => tool.name);
    assert.deepEqual(names.slice(0, 3), ['say', 'fail', 'read_output']);
    assert.match(said(await client.call('say', { word: '--help', times: 2 })), /^Succeeded[^]*--help\n--help/);
    const failed = await client.call('fail', {});
    assert.ok(failed.isError && /exit code 4[^]*no such note/.test(said(failed)));
  });
}

test('the tools can be mounted by hand', async (t) => {
  const [dir, sections] = [tempDir(t), new Capture({ suppressConsole: true })];
  const tools = new Tools({ dir, sections });
  sections.section('DEPLOY');
  assert.match(tools.definitions()[4].description, /DEPLOY/);
  assert.match(said(await tools.call('get_section_logs', { section: 'X' })), /Available sections: DEPLOY/);
  const { id } = fit('found\n', { dir, outputMode: 'file_ref' }).file_ref;
  assert.match(said(await tools.call('read_output', { id })), /^found\n/);
  await assert.rejects(tools.call('read'), { code: 'UNKNOWN_TOOL' });
});

test('importing loads no SDK', () => {
  const script = `['', '/mcp', '/http'].map((it) => require('outcap' + it)); Object.keys(require.cache).some((it) => it.includes('modelcontext'))`;
  assert.equal(String(execFileSync(process.execPath, ['-p', script], { cwd: __dirname })), 'false\n');
});
