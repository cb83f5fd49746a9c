// Moves requests and responses of the API between `node:http` and the core.
'use strict';

const { StructuredError, call } = require('../errors');
const { native } = require('../mcp/addon');

/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { Capture } from '../../types' */
/**
 * @typedef {object} Toolset
 * @property {() => object[] | Promise<object[]>} list MCP tool definitions.
 * @property {(tool: string, args: string, capture: Capture, signal: AbortSignal) => Promise<void>} execute
 */

/** @param {IncomingMessage} request */
function headOf({ method = '', url = '', headers }) {
  const { host, origin, authorization } = headers;
  return { method, path: url, host, origin, authorization, contentType: headers['content-type'] };
}

/**
 * The body. Past `maxBytes` it is refused, and the rest is dropped as it comes.
 * @param {IncomingMessage & { body?: unknown }} request
 * @param {number} maxBytes
 * @returns {Promise<Buffer>}
 */
async function readBody(request, maxBytes) {
  // Express may have read it already.
  if (request.readableEnded) {
    const { body = '' } = request;
    return Buffer.from(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  }
  const chunks = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    if ((size += chunk.length) > maxBytes) break;
    chunks.push(chunk);
  }
  request.resume();
  return size > maxBytes ? call(() => native.refuseBody(maxBytes)) : Buffer.concat(chunks);
}

/** Answers with a structured error. @type {(response: ServerResponse, thrown: unknown) => void} */
function refuse(response, thrown) {
  if (response.headersSent) return void response.destroy();
  const { status, headers, body } = JSON.parse(native.httpRefusal(JSON.stringify(StructuredError.from(thrown))));
  response.writeHead(status, headers).end(body);
}

/**
 * @param {import('../mcp/addon').Api} api
 * @param {Toolset} toolset
 * @returns {(request: IncomingMessage, response: ServerResponse, next?: () => void) => Promise<void>}
 */
function apiHandler(api, toolset) {
  const { executeCommand } = require('../capture');
  return async (request, response, next) => {
    const reply = (/** @type {number} */ status, /** @type {object} */ body) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const head = headOf(request);
    if (next && !isOurs(head)) return next();
    try {
      call(() => api.admit(head));
      if (!call(() => native.isExecute(head))) return reply(200, { tools: await toolset.list() });
      const body = await readBody(request, native.maxBodyBytes());
      const tools = JSON.stringify(await toolset.list());
      const [tool, args, options] = call(() => native.readRequest(body, tools));
      const gone = new AbortController();
      response.once('close', () => response.writableEnded || gone.abort());
      const execute = (/** @type {any} */ capture) => toolset.execute(tool, args, capture, gone.signal);
      const result = await executeCommand(tool, execute, JSON.parse(options));
      reply(native.httpStatus(result.error?.code ?? ''), result);
    } catch (error) {
      refuse(response, error);
    }
  };
}

/** Whether the path is one of the API's. @param {import('../mcp/addon').Head} head */
function isOurs(head) {
  try {
    call(() => native.isExecute(head));
    return true;
  } catch (error) {
    return /** @type {any} */ (error).code !== 'NOT_FOUND';
  }
}

module.exports = { apiHandler, headOf, readBody, refuse };
