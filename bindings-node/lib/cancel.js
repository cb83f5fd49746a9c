'use strict';

/**
 * @typedef {object} Runner
 * @property {() => void} cancel
 * @property {() => void} close
 * @property {(argv: unknown, input: unknown, options: string | undefined, variables: unknown[][]) => Promise<string>} start
 */
/** @type {{ Runner: new (isSignal: boolean) => Runner }} */
const native = require('./native');

/**
 * Does work in a child process, which `signal` can end.
 * @param {AbortSignal | undefined} signal
 * @param {(runner: Runner) => Promise<string>} work
 */
async function cancellable(signal, work) {
  const runner = new native.Runner(signal == null || typeof signal.aborted === 'boolean');
  const cancel = () => runner.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    return await work(runner);
  } finally {
    signal?.removeEventListener('abort', cancel);
    runner.close();
  }
}

module.exports = { cancellable };
