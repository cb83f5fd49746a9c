'use strict';

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { tempDir } = require('../../bindings-node/test/support');

const BIN = join(__dirname, '../bin/outcap-mcp.js');
const TOKEN = 'test-token';

/** Only a test that is failing waits this long. */
const PATIENCE_MS = 120_000;

/** The official clients: 1.x, and 2.x in each revision. */
const CLIENTS = ['1.x', '2.x', '2026-07-28'];

const fixture = (name) => join(__dirname, 'fixtures', name);

function makeClient(kind, capabilities = {}) {
  const { Client } = require(kind === '1.x' ? '@modelcontextprotocol/sdk/client/index.js' : '@modelcontextprotocol/client');
  const versionNegotiation = kind === '2026-07-28' ? { mode: { pin: kind } } : undefined;
  const client = new Client({ name: 'test', version: '1' }, { capabilities, versionNegotiation });
  client.errors = [];
  client.onerror = (error) => client.errors.push(error);
  client.call = (name, args, { _meta, ...options } = {}) =>
    client.callTool({ name, arguments: args, _meta }, ...(kind === '1.x' ? [undefined] : []), { timeout: PATIENCE_MS, ...options });
  return client;
}

/** A client of `node ARGS…` on stdio. Its `log` gathers the server's stderr. */
async function connect(t, kind, args, client = makeClient(kind)) {
  const { StdioClientTransport } = require(
    kind === '1.x' ? '@modelcontextprotocol/sdk/client/stdio.js' : '@modelcontextprotocol/client/stdio',
  );
  t.after(() => client.close());
  const env = { PATH: process.env.PATH, OUTCAP_DIR: tempDir(t) };
  const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: 'pipe' });
  client.log = '';
  transport.stderr.on('data', (bytes) => (client.log += bytes));
  await client.connect(transport);
  return Object.assign(client, { pid: transport.pid });
}

/** Starts `outcap-mcp --http ARGS…`, and gives its address and what it said. */
async function listen(t, args, env = { OUTCAP_TOKEN: TOKEN }) {
  t.after(() => child.kill() && once(child, 'exit'));
  const child = spawn(process.execPath, [BIN, '--http', ...args], { env: { ...process.env, OUTCAP_DIR: tempDir(t), ...env } });
  let said = '';
  child.stderr.on('data', (bytes) => (said += bytes));
  await until(() => said.includes('/mcp\n') || child.stderr.readableEnded);
  return { url: new URL(said.match(/http:\S+/)?.[0] ?? assert.fail(said)), said, pid: child.pid };
}

async function connectHttp(t, kind, url, client = makeClient(kind)) {
  const { StreamableHTTPClientTransport } = require(
    kind === '1.x' ? '@modelcontextprotocol/sdk/client/streamableHttp.js' : '@modelcontextprotocol/client',
  );
  const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  t.after(() => client.close());
  return client;
}

/** The flags for a configuration. */
function configured(t, config) {
  const path = join(tempDir(t), 'tools.json');
  writeFileSync(path, JSON.stringify(config));
  return ['--config', path];
}

const said = (result) => result.content.map((block) => block.text ?? '').join('\n');
const idIn = (result) => said(result).match(/More: \w+\(id=(\w+)/)?.[1] ?? assert.fail(said(result));
const sizeOf = (result) => Buffer.byteLength(JSON.stringify(result));

/** Waits until `check` gives something, and gives that. */
async function until(check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(20)) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`never true: ${check}`);
}

/** Whether the process has ended. An orphan that nobody reaps still has its id, so `ps` is asked. */
function isGone(pid) {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]);
  return /^\s*(Z|$)/.test(String(stdout));
}

/** The ids of the children of a process that run a jq filter. */
function filtersOf(pid) {
  const { stdout } = spawnSync('pgrep', ['-P', String(pid), '-f', 'outcap-filter']);
  return String(stdout).split('\n').filter(Boolean);
}

/** Cancels a query that would never end, of the output `id`, and sees its child go. */
async function cancelQuery(client, id) {
  const cancel = new AbortController();
  const call = client.call('query_output', { id, filter: 'last(repeat(1))' }, { signal: cancel.signal });
  const [child] = await until(() => filtersOf(client.pid).length > 0 && filtersOf(client.pid));
  cancel.abort();
  await assert.rejects(call);
  await until(() => isGone(child));
}

module.exports = { BIN, CLIENTS, TOKEN, cancelQuery, configured, connect, connectHttp, fixture, idIn, isGone, listen, makeClient, said, sizeOf, tempDir, until };
