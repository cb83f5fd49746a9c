// Streamable HTTP at /mcp, and the API beside it.
'use strict';

const { once } = require('node:events');
const { createServer } = require('node:http');
const { NodeStreamableHTTPServerTransport, toNodeHandler } = require('@modelcontextprotocol/node');
const sdk = require('@modelcontextprotocol/server');
const { call, native, serving } = require('outcap/mcp/internal');
const { relayed } = require('./relay');
const { Sessions } = require('./sessions');
const { exitCodeOf, onStop } = require('./signals');

const { apiHandler, commandServer, headOf, readBody, refuse, runCall } = serving();

/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { Commands, Plan, Settings } from '../../bindings-node/lib/mcp/addon' */
/**
 * @typedef {{ bytes: Buffer, message: any, isLegacy: boolean }} Body
 * @typedef {object} Backend
 * @property {(request: IncomingMessage, response: ServerResponse, body: Body) => Promise<void>} mcp
 * @property {() => object[] | Promise<object[]>} list
 * @property {(tool: string, args: string, signal: AbortSignal) => Promise<string>} call
 * @property {() => Promise<unknown>} close
 */

/** @type {(settings: Settings, plan: Plan) => Promise<void>} */
async function serveHttp(settings, plan) {
  const gate = call(() => settings.api());
  const backend = plan.upstream.length > 0 ? relayed(settings, plan) : served(call(() => settings.commands()), plan);
  const api = apiHandler(gate, {
    list: backend.list,
    async execute(tool, args, capture, signal) {
      const json = await backend.call(tool, args, signal);
      for (const block of JSON.parse(json).content ?? []) {
        if (block.type === 'text') capture.raw(block.text);
        else capture.data(block.type, block);
      }
      call(() => native.checkResult(json));
    },
  });
  const server = createServer(async (request, response) => {
    if (request.url?.split('?')[0] !== '/mcp') return api(request, response);
    try {
      call(() => gate.admit(headOf(request)));
      await backend.mcp(request, response, await bodyOf(request));
    } catch (error) {
      refuse(response, error);
    }
  });
  await once(server.listen(plan.port, plan.host), 'listening');
  const { address, port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  onStop(async (signal) => {
    server.close().closeAllConnections();
    await backend.close();
    process.exit(exitCodeOf(signal));
  });
  process.stderr.write(gate.announcement(address, port));
}

/** The body, and which revision's rules it falls under. @type {(request: IncomingMessage) => Promise<Body>} */
async function bodyOf(request) {
  const bytes = await readBody(request, sdk.DEFAULT_MAX_REQUEST_BODY_SIZE);
  if (request.method !== 'POST') return { bytes, message: undefined, isLegacy: true };
  let message = null;
  try {
    message = JSON.parse(bytes.toString());
  } catch {
    // The SDK answers what is not a message with the right error.
  }
  const protocolVersionHeader = /** @type {string | undefined} */ (request.headers['mcp-protocol-version']);
  const { kind } = sdk.classifyInboundRequest({ httpMethod: 'POST', protocolVersionHeader, body: message });
  return { bytes, message, isLegacy: kind === 'legacy' };
}

/** Declared commands, on the SDK's own transports. @type {(commands: Commands, plan: Plan) => Backend} */
function served(commands, plan) {
  const { name, version } = plan;
  const make = () => commandServer(sdk, commands, { name, version });
  const modern = sdk.createMcpHandler(make, { legacy: 'reject' });
  const handleModern = toNodeHandler(modern);
  /** A cancellation is a request of its own, and needs a session to find its call. @type {InstanceType<typeof Sessions<NodeStreamableHTTPServerTransport>>} */
  const sessions = new Sessions(plan);
  const open = (/** @type {string} */ id) =>
    new NodeStreamableHTTPServerTransport({ sessionIdGenerator: () => id, onsessionclosed: () => void sessions.end(id) });
  return {
    async mcp(request, response, { message, isLegacy }) {
      if (!isLegacy) return handleModern(request, response, message);
      if (sessions.dropIfCancelled(request, response, message)) return;
      const isNew = message?.method === 'initialize';
      const transport = isNew ? sessions.add(open) : sessions.of(request, response);
      if (isNew) await make().connect(transport);
      if (message?.method === 'notifications/cancelled') forget(transport, message.params?.requestId);
      await transport.handleRequest(request, response, message);
    },
    list: () => JSON.parse(call(() => commands.list())).tools,
    call: (tool, args, signal) => runCall(() => commands.prepare(tool, args), signal),
    close: () => Promise.all([modern.close(), sessions.close()]).then(() => commands.close()),
  };
}

/**
 * The SDK keeps a cancelled request's stream and its entry for good. An answer to a closed stream
 * goes nowhere, and removes the entry.
 * @type {(transport: InstanceType<typeof NodeStreamableHTTPServerTransport>, id: string | number) => void}
 */
function forget(transport, id) {
  transport.closeSSEStream(id);
  transport.send({ jsonrpc: '2.0', id, result: {} }).catch(() => {});
}

module.exports = { serveHttp };
