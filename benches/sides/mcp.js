// Calls of an MCP server on stdio, from the official client. With `serve`, this is that server.
'use strict';

const { join } = require('node:path');

/** Its declarations for CommonJS do not pass the type checker, so it is kept from seeing them. */
const SDK_1 = '@modelcontextprotocol/sdk';
const BIN = join(__dirname, '../../mcp-server/bin/outcap-mcp.js');

/** @type {(version: string, kind: string) => void} */
function serve(version, kind) {
  const { z } = require('zod');
  const make = (/** @type {any} */ McpServer) => {
    const server = new McpServer({ name: 'bench', version: '1' });
    const echo = async (/** @type {any} */ { text }) => ({ content: [{ type: 'text', text }] });
    server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, echo);
    if (kind === 'wrapped without prints') return require('outcap/mcp').wrap(server, { prints: 'none' });
    return kind === 'wrapped' ? require('outcap/mcp').wrap(server) : server;
  };
  if (version === '1.x') {
    const { StdioServerTransport } = require(`${SDK_1}/server/stdio.js`);
    make(require(`${SDK_1}/server/mcp.js`).McpServer).connect(new StdioServerTransport());
  } else {
    require('@modelcontextprotocol/server/stdio').serveStdio(() => make(require('@modelcontextprotocol/server').McpServer));
  }
}

/** Starts the server, bare, wrapped or proxied, and lists its tools. @type {(version: string, kind: string) => Promise<any>} */
async function connect(version, kind) {
  const { Client } = require('@modelcontextprotocol/client');
  const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio');
  const server = [__filename, 'serve', version, kind];
  const args = kind === 'proxied' ? [BIN, '--', process.execPath, ...server] : server;
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  await client.listTools();
  return client;
}

/** @type {any[]} */
const clients = [];

/** @type {Record<string, (version: string, kind: string) => Promise<import('./timer').Job>>} */
const jobs = {
  async call(version, kind) {
    const client = await connect(version, kind);
    clients.push(client);
    const call = () => client.callTool({ name: 'echo', arguments: { text: 'hello' } });
    for (let warm = 0; warm < 2000; warm++) await call();
    return [call, (result) => result.content[0].text === 'hello'];
  },
  async start(version, kind) {
    // The client's own modules load outside the timed part.
    require('@modelcontextprotocol/client');
    return [async () => clients.push(await connect(version, kind)), (count) => count > 0];
  },
};

if (process.argv[2] === 'serve') serve(process.argv[3], process.argv[4]);
else require('./timer').main(jobs).then(() => clients.forEach((client) => client.close()));
