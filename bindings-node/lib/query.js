'use strict';

const { cancellable } = require('./cancel');
const { raise } = require('./errors');
const { unpack } = require('./forms');
const { optionsJson } = require('./values');

/** @type {{ query(runner: object, id: string, filter: string, options?: string): Promise<string> }} */
const native = require('./native');

/** @type {(id: string, filter: string, options?: import('../types').QueryOptions) => Promise<any>} */
async function query(id, filter, options) {
  try {
    const { signal, ...rest } = options ?? {};
    return unpack(await cancellable(signal, (runner) => native.query(runner, id, filter, optionsJson(rest))));
  } catch (error) {
    return raise(error);
  }
}

module.exports = { query };
