// Both modes on stdio.
'use strict';

const { serving } = require('outcap/mcp/internal');
const { exitCodeOf, onStop } = require('./signals');
const { Upstream } = require('./upstream');

/** @import { Commands, Plan, Proxy } from '../../bindings-node/lib/mcp/addon' */

/** @type {(commands: Commands, plan: Plan) => void} */
function serve(commands, { name, version }) {
  const sdk = require('@modelcontextprotocol/server');
  const { serveStdio } = require('@modelcontextprotocol/server/stdio');
  const { commandServer } = serving();
  const handle = serveStdio(() => commandServer(sdk, commands, { name, version }));
  process.once('exit', () => commands.close());
  onStop((signal) => handle.close().then(() => process.exit(exitCodeOf(signal))));
}

/** @type {(proxy: Proxy, plan: Plan) => void} */
function proxy(proxy, plan) {
  const upstream = new Upstream(proxy, plan, (bytes) => {
    if (!stdout.write(bytes)) upstream.pause();
  });
  // Node makes its streams on first use, which can happen while the server starts.
  const { stdin, stdout } = process;
  stdout.on('drain', () => upstream.resume()).on('error', () => upstream.close());
  stdin.on('data', (bytes) => upstream.write(bytes, () => stdin.resume()) || stdin.pause());
  stdin.on('end', () => upstream.close()).on('error', () => upstream.close());
  onStop((signal) => upstream.kill(signal));
  upstream.ended.then((code) => {
    process.exitCode = code;
    stdin.destroy();
  });
}

module.exports = { proxy, serve };
