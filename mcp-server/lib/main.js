// Chooses what to serve. Each mode loads only what it needs, so the proxy starts without an SDK.
'use strict';

const { call, native } = require('outcap/mcp/internal');

/** @param {string[]} args The command line, from the program's name on. */
async function main(args) {
  const settings = native.readServer(args);
  if (typeof settings === 'number') return void (process.exitCode = settings);
  try {
    const plan = settings.plan();
    if (plan.http) await require('./http').serveHttp(settings, plan);
    else if (plan.upstream.length > 0) require('./stdio').proxy(call(() => settings.proxy()), plan);
    else require('./stdio').serve(call(() => settings.commands()), plan);
    // Nobody may be reading the log, and that must not end the server.
    process.stderr.on('error', () => {});
  } catch (error) {
    const { StructuredError, formatError } = require('outcap');
    process.stderr.write(formatError(StructuredError.from(error)));
    process.exit(1);
  }
}

module.exports = { main };
