'use strict';

const { isUint8Array } = require('node:util').types;
const { raise } = require('./errors');
const { unpack } = require('./forms');
const { optionsJson, toJson } = require('./values');

/**
 * @template T
 * @typedef {(data: string | Uint8Array, isJson: boolean, options?: string) => T} NativeFit
 */
/** @type {{ fit: NativeFit<string>, fitAsync: NativeFit<Promise<string>> }} */
const native = require('./native');

/**
 * @template T
 * @param {NativeFit<T>} call
 * @param {unknown} data
 * @param {object | undefined} options
 */
function send(call, data, options) {
  return typeof data === 'string' || isUint8Array(data)
    ? call(data, false, optionsJson(options))
    : call(toJson(data), true, optionsJson(options));
}

/** @type {(data: unknown, options?: import('../types').FitOptions) => any} */
function fit(data, options) {
  try {
    return unpack(send(native.fit, data, options));
  } catch (error) {
    return raise(error);
  }
}

/** @type {(data: unknown, options?: import('../types').FitOptions) => Promise<any>} */
async function fitAsync(data, options) {
  try {
    return unpack(await send(native.fitAsync, data, options));
  } catch (error) {
    return raise(error);
  }
}

module.exports = { fit, fitAsync };
