// `require('outcap/http')`. See types/http.d.ts.
'use strict';

const { showAside } = require('../capture/scope');
const { call } = require('../errors');
const { native } = require('../mcp/addon');
const { capture: capturePrints } = require('../prints');
const { optionsJson } = require('../values');
const { apiHandler } = require('./api');

/** @import { Command } from 'commander' */
/** @import { Toolset } from './api' */

/** @type {typeof import('../../types/http').handler} */
function handler(tools, options) {
  const api = call(() => new native.Api(optionsJson(options)));
  const isProgram = typeof tools.parseAsync === 'function' && Array.isArray(tools.commands);
  const { list, execute } = isProgram
    ? require('./program').ofProgram(/** @type {Command} */ (tools), api.turnMs())
    : ofFunctions(/** @type {any} */ (tools));
  /** @type {Toolset['execute']} */
  async function executeAndListen(tool, args, capture, signal) {
    showAside();
    const printed = await capturePrints(() => execute(tool, args, capture, signal), { stderr: isProgram });
    if (printed.stdout) capture.raw(printed.stdout.replace(/\n$/, ''));
    if (printed.stderr) capture.warn(printed.stderr.replace(/\n$/, ''));
    if (!printed.success) throw printed.error;
  }
  return Object.assign(apiHandler(api, { list, execute: executeAndListen }), { token: api.token() ?? undefined });
}

/**
 * @param {Record<string, import('../../types/http').Tool>} functions
 * @returns {Toolset}
 */
function ofFunctions(functions) {
  const tools = new Map(Object.entries(functions).map(([name, it]) => [name, typeof it === 'function' ? { run: it } : it]));
  return {
    list: () => Array.from(tools, ([name, { description, inputSchema }]) => ({ name, description, inputSchema })),
    async execute(tool, args, capture, signal) {
      const value = await tools.get(tool)?.run(JSON.parse(args), capture, signal);
      if (value !== undefined) capture.data(value);
    },
  };
}

module.exports = { handler };
