'use strict';

const { raise } = require('./errors');
const { optionsJson } = require('./values');

/** @type {{ clean(text: string | Uint8Array, options: string | undefined, cut: typeof slice): string }} */
const native = require('./native');

/** @type {(text: string, start: number, end: number) => string} */
const slice = (text, start, end) => text.slice(start, end);

/** @type {typeof import('../types').clean} */
function clean(text, options) {
  try {
    return native.clean(text, optionsJson(options), slice);
  } catch (error) {
    return raise(error);
  }
}

module.exports = { clean };
