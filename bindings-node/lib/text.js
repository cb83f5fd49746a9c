'use strict';

const { raise } = require('./errors');
const { optionsJson } = require('./values');

/** @type {{ clean(text: string | Uint8Array, options?: string): string }} */
const native = require('./native');

/** @type {typeof import('../types').clean} */
function clean(text, options) {
  try {
    return native.clean(text, optionsJson(options));
  } catch (error) {
    return raise(error);
  }
}

module.exports = { clean };
