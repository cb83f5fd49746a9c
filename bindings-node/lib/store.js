'use strict';

const { raise } = require('./errors');
const { unpack } = require('./forms');
const { optionsJson } = require('./values');

/**
 * @type {{
 *   read(id: string, options?: string): Promise<string | Buffer>,
 *   grep(id: string, pattern: string, options?: string): Promise<string>,
 *   cleanup(options?: string): string,
 * }}
 */
const native = require('./native');

/** @type {(id: string, options?: import('../types').WholeOptions) => Promise<any>} */
async function read(id, options) {
  try {
    const result = await native.read(id, optionsJson(options));
    if (typeof result === 'string') return unpack(result);
    return options?.raw ? result : result.toString();
  } catch (error) {
    return raise(error);
  }
}

/** @type {typeof import('../types').grep} */
async function grep(id, pattern, options) {
  try {
    return unpack(await native.grep(id, pattern, optionsJson(options)));
  } catch (error) {
    return raise(error);
  }
}

/** @type {typeof import('../types').cleanup} */
function cleanup(options) {
  try {
    return unpack(native.cleanup(optionsJson(options)));
  } catch (error) {
    return raise(error);
  }
}

module.exports = { cleanup, grep, read };
