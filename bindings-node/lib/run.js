'use strict';

const { raise } = require('./errors');
const { unpack } = require('./forms');
const { optionsJson } = require('./values');

/**
 * @typedef {object} Runner
 * @property {() => void} cancel
 * @property {() => void} close
 * @property {(argv: unknown, input: unknown, options: string | undefined, variables: unknown[][]) => Promise<string>} start
 */
/** @type {{ Runner: new (isSignal: boolean) => Runner }} */
const native = require('./native');

/** @type {(argv: readonly string[], options?: import('../types').RunOptions) => Promise<any>} */
async function run(argv, options) {
  try {
    const { signal, input, ...rest } = options ?? {};
    const runner = new native.Runner(signal == null || typeof signal.aborted === 'boolean');
    const cancel = () => runner.cancel();
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    try {
      const variables = Object.entries(process.env).filter(([, value]) => typeof value === 'string');
      return unpack(await runner.start(argv, input, optionsJson(options && rest), variables));
    } finally {
      signal?.removeEventListener('abort', cancel);
      runner.close();
    }
  } catch (error) {
    return raise(error);
  }
}

module.exports = { run };
