// Hooks a server of the TypeScript SDK, 1.x or 2.x.
'use strict';

const { call, raise } = require('../errors');
const { capture, protectStdout } = require('../prints');
const { optionsJson } = require('../values');
const { native } = require('./addon');
const { snapshot } = require('./tools');

/** @typedef {(request: any, context: any) => Promise<any>} Handler */
/** @typedef {(request: any, context: any, next: Handler) => Promise<any>} Middleware */

/** The answers of `route`, besides 0 for the server. */
const [RECORDS, OWN, UNKNOWN] = [1, 2, 3];

/** @type {WeakSet<object>} */
const wrapped = new WeakSet();

/** @type {typeof import('../../types/mcp').wrap} */
function wrap(server, { sections, ...options } = {}) {
  const inner = /** @type {any} */ (server).server ?? server;
  const tools = call(() => new native.Tools(optionsJson(options)));
  if (!(inner._requestHandlers instanceof Map)) {
    throw new TypeError('wrap takes an McpServer or a Server of the official MCP SDK');
  }
  if (wrapped.has(inner)) return server;
  wrapped.add(inner);
  const prints = tools.prints();
  let listedSections = snapshot(sections);

  /** Learns the server's names, for a client that calls before it lists. @type {Handler} */
  async function learn(_, context) {
    try {
      for (let cursor, seen = new Set(); !tools.isListed() && !seen.has(cursor); ) {
        seen.add(cursor);
        const request = { method: 'tools/list', params: { cursor } };
        const page = await Map.prototype.get.call(inner._requestHandlers, request.method)(request, context);
        tools.list(JSON.stringify(page));
        cursor = page.nextCursor;
      }
    } catch {
      // A server that gives no list has no name to clash with.
    }
    tools.assumeListed();
  }

  /** @type {Middleware} */
  async function listTools(request, context, next) {
    const isHandled = Map.prototype.has.call(inner._requestHandlers, request.method) || inner.fallbackRequestHandler;
    const page = isHandled ? await next(request, context) : { tools: [] };
    listedSections = snapshot(sections);
    // The SDK keeps cache hints under a symbol, which JSON would lose.
    return { ...page, tools: JSON.parse(call(() => tools.list(JSON.stringify(page), listedSections))).tools };
  }

  /** @type {Middleware} */
  async function callTool(request, context, next) {
    const { name, arguments: given } = request.params ?? {};
    if (typeof name !== 'string') return next(request, context);
    let route = tools.route(name);
    if (route === UNKNOWN) route = await learn(request, context).then(() => tools.route(name));
    const args = route ? JSON.stringify(given ?? {}) : '';
    if (route === OWN) return JSON.parse(await tools.call(name, args, snapshot(sections, given)).catch(raise));
    if (route === RECORDS) {
      const refusal = tools.refusal(name, args);
      if (refusal) return JSON.parse(refusal);
      request = { ...request, params: { ...request.params, arguments: JSON.parse(tools.forwarded(name, args)) } };
    }

    const { result, printed } = await printing(prints, () => next(request, context));
    if (sections && listedSections !== (listedSections = snapshot(sections))) {
      inner.sendToolListChanged().catch(() => {});
    }
    const json = JSON.stringify(result);
    if (!printed && !route && tools.passes(name, Buffer.byteLength(json))) return result;
    if (!tools.isListed()) await learn(request, context);
    const bounded = await tools.bound(name, args, json, printed).catch(raise);
    if (!bounded && printed) process.stderr.write(`${printed}\n`);
    return bounded ? JSON.parse(bounded) : result;
  }

  if (!inner.transport) inner.registerCapabilities({ tools: sections ? { listChanged: true } : {} });
  use(inner, 'tools/list', listTools);
  use(inner, 'tools/call', callTool);
  guardStdout(inner.transport);
  const { connect } = inner;
  inner.connect = (/** @type {any} */ transport) => {
    guardStdout(transport);
    return connect.call(inner, transport);
  };
  return server;
}

/**
 * Calls a tool, and takes what it prints.
 * @param {'stdout' | 'all' | 'none'} prints
 * @param {() => Promise<unknown>} work
 */
async function printing(prints, work) {
  if (prints === 'none') return { result: await work(), printed: '' };
  /** @type {PromiseSettledResult<unknown>[]} */
  let settled = [];
  const captured = await capture(async () => void (settled = await Promise.allSettled([work()])), { stderr: prints === 'all' });
  const printed = captured.isEmpty ? '' : String(captured);
  if (settled[0].status === 'fulfilled') return { result: settled[0].value, printed };
  // A protocol error has no result to carry them.
  if (printed) process.stderr.write(`${printed}\n`);
  throw settled[0].reason;
}

/**
 * Adds middleware. SDK 1.x has none, so there the handler is wrapped whenever it is looked up.
 * @type {(server: any, method: string, middleware: Middleware) => void}
 */
function use(server, method, middleware) {
  if (server.use) return void server.use(method, middleware);
  const handlers = server._requestHandlers;
  const get = handlers.get.bind(handlers);
  const missing = () => Promise.reject(Object.assign(new Error('Method not found'), { code: -32601 }));
  /** @type {Handler} */
  const handler = (request, context) =>
    middleware(request, context, async (...args) => (get(method) ?? server.fallbackRequestHandler ?? missing)(...args));
  handlers.get = (/** @type {string} */ name) => (name === method ? handler : get(name));
}

/** Gives a stdio transport the only way to stdout. `serveStdio` keeps it in `_wire`. @param {any} transport */
function guardStdout(transport) {
  const wire = transport?._wire ?? transport;
  if (wire?._stdout !== process.stdout) return;
  // A client that has gone must not take the server down with an unhandled error.
  wire._stdout = protectStdout().on('error', () => {});
}

module.exports = { wrap };
