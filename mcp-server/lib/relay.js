// The proxy over HTTP. Messages stay bytes here too, so the SDK's transports cannot carry them.
'use strict';

const { toWebRequest } = require('@modelcontextprotocol/node');
const sdk = require('@modelcontextprotocol/server');
const { call, native } = require('outcap/mcp/internal');
const { Sessions } = require('./sessions');
const { Upstream } = require('./upstream');

/** @import { ServerResponse } from 'node:http' */
/** @import { Delivery, Plan, Settings } from '../../bindings-node/lib/mcp/addon' */
/** @typedef {{ deliver(delivery: Delivery): void, end(): void }} Sink */

/** One run of the other server, and the streams that wait for its messages. */
class Link {
  #exchanges;
  #upstream;
  /** By exchange. The session's own stream has none. @type {Map<number | undefined, Sink>} */
  #sinks = new Map();

  /** @param {Settings} settings @param {Plan} plan @param {boolean} isShared */
  constructor(settings, plan, isShared) {
    this.plan = plan;
    this.#exchanges = new native.Exchanges(isShared);
    this.#upstream = new Upstream(call(() => settings.proxy()), plan, (lines) => {
      for (const delivery of this.#exchanges.deliver(lines)) {
        this.#sinks.get(delivery.exchange)?.deliver(delivery);
        if (delivery.isLast) this.#sinks.delete(delivery.exchange);
      }
    });
    this.ended = this.#upstream.ended.then(() => this.#sinks.forEach((sink) => sink.end()));
  }

  /**
   * Sends a message. For a request it opens a sink, and gives the function that abandons it.
   * @type {(message: Uint8Array, open?: () => Sink) => (() => void) | undefined}
   */
  post(message, open) {
    const { line, opens, ends } = call(() => this.#exchanges.post(message));
    if (opens !== undefined && open) this.#sinks.set(opens, open());
    if (ends !== undefined) this.#sinks.get(ends)?.end();
    this.#upstream.write(Buffer.from(line));
    if (opens === undefined) return undefined;
    return () => {
      this.#sinks.delete(opens);
      this.#upstream.write(Buffer.from(this.#exchanges.abandon(opens) ?? ''));
    };
  }

  /** Takes the session's own stream, in place of any earlier one. @param {Sink} sink */
  listen(sink) {
    this.#sinks.get(undefined)?.end();
    this.#sinks.set(undefined, sink);
  }

  close() {
    this.#upstream.close();
    return this.ended;
  }
}

/** Server-sent events. The headers wait for the first message, which may decide the status. @type {(response: ServerResponse, plan: Plan) => Sink & { start(): void }} */
function streamTo(response, { keepAliveMs }) {
  const start = () => {
    if (response.headersSent) return;
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' }).flushHeaders();
  };
  const write = (/** @type {string} */ text) => {
    start();
    if (!response.writableEnded) response.write(text);
  };
  const timer = setInterval(write, keepAliveMs, ': keep-alive\n\n');
  response.once('close', () => clearInterval(timer));
  const end = () => {
    start();
    response.end();
  };
  return {
    start,
    end,
    deliver({ message, status, isLast }) {
      if (status !== 200 && !response.headersSent) {
        return void response.writeHead(status, { 'content-type': 'application/json' }).end(message);
      }
      write(`event: message\ndata: ${message}\n\n`);
      if (isLast) end();
    },
  };
}

/** Passes a POST on. @type {(link: Link, bytes: Buffer, response: ServerResponse) => void} */
function relay(link, bytes, response) {
  const abandon = link.post(bytes, () => streamTo(response, link.plan));
  if (abandon) response.once('close', abandon);
  else response.writeHead(202).end();
}

/**
 * A request of our own, for the API. It gives the result as JSON.
 * @type {(link: Link, request: string, signal?: AbortSignal) => Promise<string>}
 */
async function ask(link, request, signal) {
  signal?.throwIfAborted();
  /** @type {string | undefined} */
  const response = await new Promise((resolve, reject) => {
    /** @param {Delivery} delivery */
    function deliver({ message, isLast }) {
      if (isLast) return resolve(message);
      const answer = native.answerTo(message);
      if (answer) link.post(Buffer.from(answer));
    }
    const abandon = link.post(Buffer.from(request), () => ({ deliver, end: () => resolve(undefined) }));
    signal?.addEventListener('abort', () => {
      abandon?.();
      reject(signal.reason);
    });
  });
  return call(() => native.resultIn(response, link.plan.upstream[0]));
}

/** Starts what `start` gives when it is first needed, and again after it has ended. @param {() => Link} start */
function onDemand(start) {
  /** @type {Link | undefined} */
  let link;
  return () => {
    if (!link) (link = start()).ended.then(() => (link = undefined));
    return link;
  };
}

/** @type {(settings: Settings, plan: Plan) => import('./http').Backend} */
function relayed(settings, plan) {
  /** @type {Set<Link>} */
  const links = new Set();
  /** @type {InstanceType<typeof Sessions<Link>>} */
  const sessions = new Sessions(plan);
  const start = (/** @type {boolean} */ isShared) => {
    const link = new Link(settings, plan, isShared);
    links.add(link);
    link.ended.then(() => links.delete(link));
    return link;
  };
  const shared = onDemand(() => start(true));

  /** @type {Promise<unknown>} */
  let initialized;
  const own = onDemand(() => {
    const link = start(false);
    const [initialize, done] = native.greeting(plan.name);
    initialized = ask(link, initialize).then(() => link.post(Buffer.from(done)));
    return link;
  });
  /** @type {(message: string, signal?: AbortSignal) => Promise<string>} */
  const request = async (message, signal) => {
    const link = own();
    await initialized;
    return ask(link, message, signal);
  };

  return {
    async mcp(incoming, response, { bytes, message, isLegacy }) {
      if (!isLegacy) {
        if (await isAccepted(incoming, response, message)) relay(shared(), bytes, response);
      } else if (message?.method === 'initialize') {
        const open = (/** @type {string} */ id) => {
          const link = start(false);
          response.setHeader('mcp-session-id', id);
          link.ended.then(() => sessions.end(id));
          return link;
        };
        relay(sessions.add(open), bytes, response);
      } else if (incoming.method === 'POST') {
        if (sessions.dropIfCancelled(incoming, response, message)) return;
        relay(sessions.of(incoming, response), bytes, response);
      } else if (incoming.method === 'GET') {
        const link = sessions.of(incoming, response);
        const stream = streamTo(response, plan);
        stream.start();
        link.listen(stream);
      } else if (incoming.method === 'DELETE') {
        sessions.of(incoming, response);
        void sessions.end(String(incoming.headers['mcp-session-id']));
        response.writeHead(200).end();
      } else {
        call(() => native.refuseMethod(incoming.method));
      }
    },
    async list() {
      const tools = [];
      for (let cursor, seen = new Set(); !seen.has(cursor); ) {
        seen.add(cursor);
        const page = JSON.parse(await request(native.listRequest(cursor)));
        tools.push(...page.tools);
        cursor = page.nextCursor || undefined;
      }
      return tools;
    },
    call: (tool, args, signal) => request(native.callRequest(tool, args), signal),
    close: () => Promise.all([...links].map((link) => link.close())),
  };
}

/**
 * Has the SDK check a request of revision 2026-07-28 against its headers, and send the refusal if
 * there is one. It asks for a server only once every check has passed.
 * @type {(request: import('node:http').IncomingMessage, response: ServerResponse, message: unknown) => Promise<boolean>}
 */
async function isAccepted(request, response, message) {
  let accepted = false;
  const factory = () => {
    accepted = true;
    throw new Error('The other server answers');
  };
  const verdict = await sdk.createMcpHandler(factory, { legacy: 'reject' }).fetch(await toWebRequest(request, message), { parsedBody: message });
  if (!accepted) response.writeHead(verdict.status, Object.fromEntries(verdict.headers)).end(await verdict.text());
  return accepted;
}

module.exports = { relayed };
