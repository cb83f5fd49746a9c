'use strict';

/** @type {{ refuseOption(name: string, known: string[]): never }} */
const native = require('./native');

/**
 * Refuses an unknown option, for the calls whose options do not cross to the core as JSON.
 * @param {unknown} options
 * @param {string[]} known
 */
function checkOptions(options, known) {
  if (typeof options !== 'object') return;
  for (const name in options) {
    if (!known.includes(name)) require('./errors').call(() => native.refuseOption(name, known));
  }
}

module.exports = { checkOptions };
