'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { createServer, request } = require('node:http');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { Command } = require('commander');
const express = require('express');
const { capture } = require('outcap');
const { handler } = require('outcap/http');
const manager = require('outcap/output-manager');
const { TOKEN, fixture, listen } = require('./support');

/** Sends a request with `node:http`, which unlike `fetch` lets a test set `Host`. */
async function send(port, body, { path = '/api/tools/execute', method = 'POST', signal, ...headers } = {}) {
  headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json', ...headers };
  const sent = request({ host: '127.0.0.1', port, path, method, headers, signal }).end(typeof body === 'object' ? JSON.stringify(body) : body);
  const [response] = await once(sent, 'response');
  return { status: response.statusCode, ...JSON.parse(await text(response)) };
}
const list = (port, headers) => send(port, undefined, { path: '/api/tools', method: 'GET', ...headers });

async function serve(t, listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  t.after(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return server.address().port;
}

/** A promise, and the function that resolves it. */
function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

const WORDS = Array.from({ length: 20 }, (_, n) => `word ${n}`);
const allHaveBegun = gate();
let begun = 0;

const TOOLS = {
  async say({ word }, capture) {
    capture.info(word);
    if (++begun === WORDS.length) allHaveBegun.open();
    await allHaveBegun;
    manager.success(word);
    console.log(word);
    return { word };
  },
  add: {
    description: 'Adds',
    inputSchema: { type: 'object', properties: { a: { type: 'number' } }, required: ['a'], additionalProperties: false },
    run: ({ a }) => a + 1,
  },
  fail(_, capture) {
    capture.info('so far');
    throw new RangeError('too far');
  },
};

test('concurrent requests never mix their output', async (t) => {
  const port = await serve(t, handler(TOOLS, { token: TOKEN }));
  const answers = await Promise.all(WORDS.map((word) => send(port, { tool: 'say', args: { word } })));
  for (const [n, { success, data }] of answers.entries()) {
    assert.ok(success);
    assert.deepEqual(new Set(JSON.stringify(data).match(/word \d+/g)), new Set([WORDS[n]]));
    assert.deepEqual([data.info, data.success, data.raw], Array(3).fill([WORDS[n]]));
  }
});

test('a failure gives its error and the output so far', async (t) => {
  const port = await serve(t, handler(TOOLS, { token: TOKEN }));
  const { status, error, data } = await send(port, { tool: 'fail', options: { suppressConsole: true, outputFormat: 'markdown' } });
  assert.deepEqual([status, error.type, error.message], [200, 'RangeError', 'too far']);
  assert.match(data, /so far/);
});

test('each refusal has its status and a structured error', async (t) => {
  const port = await serve(t, handler(TOOLS, { token: TOKEN, allowedHosts: ['api.example'] }));
  const good = { tool: 'add', args: { a: 1 } };
  for (const [body, headers, status, code] of [
    [good, { host: 'api.example:80', origin: 'http://localhost:5173' }, 200, undefined],
    [good, { authorization: 'Bearer test-tokeN' }, 401, 'UNAUTHORIZED'],
    [good, { host: 'localhost.example' }, 403, 'FORBIDDEN'],
    [good, { origin: 'http://localhost:1@other.example' }, 403, 'FORBIDDEN'],
    [good, { origin: 'null' }, 403, 'FORBIDDEN'],
    [good, { path: '/other' }, 404, 'NOT_FOUND'],
    [good, { method: 'PUT' }, 405, 'METHOD_NOT_ALLOWED'],
    [good, { 'content-type': 'text/plain' }, 415, 'UNSUPPORTED_MEDIA_TYPE'],
    ['{"tool":', {}, 400, 'INVALID_JSON'],
    ['', {}, 400, 'INVALID_JSON'],
    [{ tool: 'constructor' }, {}, 404, 'UNKNOWN_TOOL'],
    [{ tool: 'add' }, {}, 400, 'INVALID_ARGUMENT'],
    [{ tool: 'add', args: { a: 'one' } }, {}, 400, 'INVALID_ARGUMENT'],
    [{ tool: 'say', args: [] }, {}, 400, 'INVALID_ARGUMENT'],
    [{ ...good, options: { maxFileBytes: 1e12 } }, {}, 400, 'UNKNOWN_OPTION'],
    [{ ...good, options: { outputFormat: 'xml' } }, {}, 400, 'INVALID_OUTPUT_FORMAT'],
    [{ tool: 'say', args: { word: 'x'.repeat(3 << 20) } }, {}, 413, 'BODY_TOO_LARGE'],
  ]) {
    const answer = await send(port, body, headers);
    assert.deepEqual([answer.status, answer.error?.code], [status, code], JSON.stringify(headers));
  }
});

test('a token is made if none is given', async (t) => {
  const api = handler(TOOLS);
  const port = await serve(t, api);
  assert.equal((await list(port)).status, 401);
  const { tools } = await list(port, { authorization: `Bearer ${api.token}` });
  assert.deepEqual(tools.map((tool) => tool.name), ['say', 'add', 'fail']);
});

test('it is middleware for Express, after a body parser or not', async (t) => {
  const api = handler(TOOLS, { noAuth: true });
  const app = express().use('/parsed', express.json(), api).use(api).use((_, response) => response.json({ next: true }));
  const port = await serve(t, app);
  for (const path of ['/api/tools/execute', '/parsed/api/tools/execute']) {
    assert.ok((await send(port, { tool: 'add', args: { a: 1 } }, { path })).success);
  }
  assert.ok((await send(port, {}, { path: '/other' })).next);
});

test('a commander program keeps nothing of a request, and cannot end the server', async (t) => {
  const program = new Command('notes').option('--tag <tag>');
  program.command('say').argument('<word>').action(async (word) => {
    await nextTurn();
    console.log(word, program.opts().tag ?? 'untagged');
  });
  program.command('quit').action(() => {
    console.error('giving up');
    process.exit(3);
  });
  program.command('callback').action(() => new Promise(() => setTimeout(() => process.exit(4))));
  const late = new Promise((resolve) => {
    program.command('late').action(() => void setTimeout(() => (setImmediate(resolve), process.exit(5))));
  });
  const port = await serve(t, handler(program, { token: TOKEN }));
  assert.equal((await send(port, { tool: 'callback' })).error.message, 'Exit code 4');
  assert.ok((await send(port, { tool: 'late' })).success);
  await late;
  const say = async (args) => (await send(port, { tool: 'say', args })).data.raw[0];
  assert.deepEqual(await Promise.all([say({ word: 'a', tag: 'x' }), say({ word: '-b' })]), ['a x', '-b untagged']);
  const { success, error, data } = await send(port, { tool: 'quit' });
  assert.deepEqual([success, error.message, data.warning], [false, 'Exit code 3', ['giving up']]);
  assert.equal((await send(port, { tool: 'say' })).status, 400);
});

for (const [when, turnMs] of [['its turn is over', 1], ['its client has gone', 1e9]]) {
  test(`a command that does not settle lets the next one run when ${when}`, async (t) => {
    const [hasBegun, mayGoOn, hasGoneOn] = [gate(), gate(), gate()];
    const program = new Command('notes').option('--tag <tag>');
    program.command('stuck').action(async () => {
      hasBegun.open();
      await mayGoOn;
      process.exitCode = 7;
      hasGoneOn.open(program.opts().tag);
    });
    program.command('next').action(async () => {
      mayGoOn.open();
      console.log(await hasGoneOn, program.opts().tag);
    });
    const port = await serve(t, handler(program, { token: TOKEN, turnMs }));
    const gone = new AbortController();
    const stuck = send(port, { tool: 'stuck', args: { tag: 'a' } }, { signal: gone.signal }).catch(() => {});
    await hasBegun;
    if (turnMs > 1) gone.abort();
    const next = await send(port, { tool: 'next', args: { tag: 'b' } });
    assert.deepEqual([next.success, next.data.raw], [true, ['a b']]);
    assert.equal((await stuck)?.error.message, turnMs > 1 ? undefined : 'Exit code 7');
    assert.equal(process.exitCode, undefined);
  });
}

test('outcap-mcp binds to loopback, makes a token, and mounts the API', async (t) => {
  const { url, said } = await listen(t, ['--allow-run'], { OUTCAP_TOKEN: '' });
  const authorization = `Bearer ${said.match(/token: (\w+)/)[1]}`;
  assert.equal(url.hostname, '127.0.0.1');
  assert.equal((await send(url.port, {}, { path: '/mcp' })).status, 401);
  assert.equal((await send(url.port, {}, { path: '/mcp', authorization, origin: 'https://other.example' })).status, 403);
  assert.equal((await list(url.port, { authorization })).tools[0].name, 'run_command');
  const run = (args) => send(url.port, { tool: 'run_command', args }, { authorization });
  assert.match((await run({ argv: ['echo', 'hi'] })).data.raw[0], /hi/);
  const failed = await run({ argv: ['false'] });
  assert.deepEqual([failed.status, failed.success, failed.error.code], [200, false, 'TOOL_FAILED']);
  assert.equal((await run({ argv: [1] })).status, 400);
});

test('the API reaches the tools of a proxied server', async (t) => {
  const { url } = await listen(t, ['--', process.execPath, fixture('sdk-server.js'), '2.x']);
  assert.ok((await list(url.port)).tools.some((tool) => tool.name === 'grep_output'));
  assert.match((await send(url.port, { tool: 'lines', args: { count: 9000 } })).data.raw[0], /^9000 lines/);
  const { status, error } = await send(url.port, { tool: 'crash' });
  assert.deepEqual([status, error.code], [502, 'SERVER_EXITED']);
});

test('a message that is also shown on the server is returned once', async (t) => {
  const say = (_, out) => {
    out.info('from the capture');
    manager.info('from the drop-in');
    console.log('printed');
  };
  const listener = handler({ say }, { token: TOKEN });
  let shown;
  const port = await serve(t, (...exchange) => (shown = capture(() => listener(...exchange))));
  const { data } = await send(port, { tool: 'say', options: { suppressConsole: false } });
  assert.deepEqual([data.info, data.raw], [['from the capture', 'from the drop-in'], ['printed']]);
  assert.equal((await shown).stdout, 'ℹ️ from the capture\nℹ️ from the drop-in\nprinted\n');
});
