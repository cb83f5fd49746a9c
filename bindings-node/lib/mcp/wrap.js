// Hooks a server of the TypeScript SDK, 1.x or 2.x.
'use strict';

const { call, raise } = require('../errors');
const { Scope, holdHooks } = require('../hooks');
const { protectStdout } = require('../prints');
const { optionsJson } = require('../values');
const { native } = require('./addon');
const { runCall, snapshot } = require('./tools');

/** @import { Prints } from '../prints' */
/** @typedef {(request: any, context: any) => Promise<any>} Handler */
/** @typedef {(request: any, context: any, next: Handler) => Promise<any>} Middleware */

/** The answers of `route`, besides 0 for the server. */
const [RECORDS, OWN, UNKNOWN] = [1, 2, 3];

/** @type {WeakSet<object>} */
const wrapped = new WeakSet();
/** @type {unknown} */
let hooks;

/** @type {typeof import('../../types/mcp').wrap} */
function wrap(server, { sections, ...options } = {}) {
  const inner = /** @type {any} */ (server)?.server ?? server;
  const tools = call(() => new native.Tools(optionsJson(options)));
  // Every server answers `ping`, so a map without it is not where requests are looked up.
  if (!(inner?._requestHandlers instanceof Map && inner._requestHandlers.has('ping'))) refuse('_requestHandlers');
  if (wrapped.has(inner)) return server;
  guardStdout(inner.transport);
  wrapped.add(inner);
  const startPrints = starterOf(tools.prints(), options.secrets);
  let listedSections = snapshot(sections);

  /** The server's own handler, past our middleware. @param {string} method */
  const handlerOf = (method) => Map.prototype.get.call(inner._requestHandlers, method) ?? inner.fallbackRequestHandler;

  /** Learns the server's names, for a client that calls before it lists. @type {Handler} */
  async function learn(_, context) {
    try {
      for (let cursor, seen = new Set(); !tools.isListed() && !seen.has(cursor); ) {
        seen.add(cursor);
        /** @type {{ nextCursor?: string }} */
        const page = await handlerOf('tools/list')({ method: 'tools/list', params: { cursor } }, context);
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
    const page = handlerOf('tools/list') ? await next(request, context) : { tools: [] };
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
    if (route === OWN) return JSON.parse(await runCall(() => tools.prepare(name, args, snapshot(sections, given)), signalOf(context)));
    if (route === RECORDS) {
      const refusal = tools.refusal(name, args);
      if (refusal) return JSON.parse(refusal);
      request = { ...request, params: { ...request.params, arguments: JSON.parse(tools.forwarded(name, args)) } };
    }

    const scope = startPrints && new Scope(startPrints, true);
    let result, printed;
    try {
      result = await (scope ? scope.run(() => next(request, context)) : next(request, context));
    } finally {
      printed = printedIn(scope);
      // A protocol error has no result to carry them.
      if (!result && printed) process.stderr.write(`${printed}\n`);
    }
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
  const { connect } = inner;
  inner.connect = (/** @type {any} */ transport) => {
    guardStdout(transport);
    return connect.call(inner, transport);
  };
  return server;
}

/**
 * Fails for an SDK that lacks `part`. It also warns, since `serveStdio` hides what is thrown at it.
 * @param {string} part
 */
function refuse(part) {
  try {
    call(() => native.refuseServer(part));
  } catch (error) {
    process.emitWarning(/** @type {Error} */ (error));
    throw error;
  }
}

/** @type {(context: any) => AbortSignal} */
const signalOf = (context) => context.mcpReq?.signal ?? context.signal;

/**
 * What starts the capture of a call's prints. Most calls print nothing, so the hooks stay in place
 * and a capture starts only at a first print.
 * @param {'stdout' | 'all' | 'none'} prints
 * @param {readonly string[]} [secrets]
 * @returns {((parent?: Prints) => Prints) | undefined}
 */
function starterOf(prints, secrets) {
  if (prints === 'none') return undefined;
  hooks ??= holdHooks();
  const options = optionsJson({ stderr: prints === 'all', secrets });
  return (parent) => new native.Prints(wrap, options, parent);
}

/** Ends a call's capture, and gives what it took in the Streams form. @param {InstanceType<typeof Scope>} [scope] */
function printedIn(scope) {
  const prints = scope?.prints;
  scope?.end();
  return !prints || prints.isEmpty() ? '' : call(() => prints.text(true, []));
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
  if (/Stdio/.test(transport?.constructor.name) && !wire._stdout) refuse('_stdout');
  if (wire?._stdout !== process.stdout) return;
  // A client that has gone must not take the server down with an unhandled error.
  wire._stdout = protectStdout().on('error', () => {});
}

module.exports = { wrap };
