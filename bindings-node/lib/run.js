'use strict';

const { cancellable } = require('./cancel');
const { raise } = require('./errors');
const { unpack } = require('./forms');
const { optionsJson } = require('./values');

/** @type {(argv: readonly string[], options?: import('../types').RunOptions) => Promise<any>} */
async function run(argv, options) {
  try {
    const { signal, input, ...rest } = options ?? {};
    // As with child_process, a variable that is undefined is left out. JSON would drop the key.
    for (const [name, value] of Object.entries(rest.env ?? {})) {
      if (value === undefined) rest.env = { ...rest.env, [name]: null };
    }
    const json = optionsJson(options && rest);
    const variables = Object.entries(process.env).filter(([, value]) => typeof value === 'string');
    return unpack(await cancellable(signal, (runner) => runner.start(argv, input, json, variables)));
  } catch (error) {
    return raise(error);
  }
}

module.exports = { run };
