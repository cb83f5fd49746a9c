'use strict';

/** Calls `stop` for each signal that asks a server to end. @param {(signal: NodeJS.Signals) => void} stop */
function onStop(stop) {
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) process.on(signal, stop);
}

/** The exit code that a shell reports for a signal. @param {NodeJS.Signals} signal */
const exitCodeOf = (signal) => 128 + require('node:os').constants.signals[signal];

module.exports = { exitCodeOf, onStop };
