// Serves commands as tools, on SDK 2.x.
'use strict';

const { StructuredError, call } = require('../errors');
const { protectStdout } = require('../prints');
const { optionsJson } = require('../values');
const { native } = require('./addon');
const { runCall } = require('./tools');

/** @import { Commands } from './addon' */
/** @typedef {typeof import('@modelcontextprotocol/server')} Sdk */

/**
 * A server for one connection.
 * @param {Sdk} sdk
 * @param {Commands} commands
 * @param {{ name: string, version: string }} info
 */
function commandServer(sdk, commands, info) {
  const server = new sdk.Server(info, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => JSON.parse(call(() => commands.list())));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken;
    const report = (/** @type {any} */ progress) =>
      void mcpReq.notify({ method: 'notifications/progress', params: { progressToken, ...progress } }).catch(() => {});
    try {
      const args = JSON.stringify(params.arguments ?? {});
      return JSON.parse(await runCall(() => commands.prepare(params.name, args), mcpReq.signal, progressToken == null ? undefined : report));
    } catch (error) {
      if (!(error instanceof StructuredError)) throw error;
      const json = JSON.stringify(error);
      if (JSON.parse(json).code === 'UNKNOWN_TOOL') throw new sdk.ProtocolError(sdk.INVALID_PARAMS, error.message);
      return JSON.parse(call(() => native.refusedCall(json)));
    }
  });
  return server;
}

/** @type {typeof import('../../types/mcp').serveCli} */
async function serveCli(program, options) {
  if (native.isToolCall(process.ppid) && program.args.length === 0) {
    await program.parseAsync();
    return;
  }
  const help = require('../help').nativeOf(require('../commander').describe(program));
  const [script, ...startedWith] = process.argv.slice(1);
  const again = [process.execPath, ...process.execArgv, script];
  const commands = call(() => new native.Commands(help, again, startedWith, optionsJson(options)));
  const sdk = require('@modelcontextprotocol/server');
  const { StdioServerTransport, serveStdio } = require('@modelcontextprotocol/server/stdio');
  const info = { name: program.name(), version: program.version() ?? '' };
  const transport = new StdioServerTransport(process.stdin, protectStdout());
  serveStdio(() => commandServer(sdk, commands, info), { transport });
  await new Promise((resolve) => process.stdin.once('end', resolve).once('close', resolve));
}

module.exports = { commandServer, serveCli };
