'use strict';

const { isAnyArrayBuffer, isPromise, isUint8Array } = require('node:util').types;
const { raise } = require('./errors');
const { unpack } = require('./forms');
const { optionsJson, toJson } = require('./values');
const { RecordWriter, writerFor } = require('./writer');

/** @typedef {import('../types').FitOptions | undefined} Options */
/**
 * @template T
 * @typedef {(data: string | Uint8Array, isJson: boolean, options?: string) => T} NativeFit
 */
/** @type {{ fit: NativeFit<string>, fitAsync: NativeFit<Promise<string>>, refuseAsync(): never }} */
const native = require('./native');

/** A longer array crosses in batches, so that its JSON is never held whole. */
const LONG = 256;

/**
 * @template T
 * @param {NativeFit<T>} call
 * @param {unknown} data
 * @param {Options} options
 */
function send(call, data, options) {
  if (isAnyArrayBuffer(data)) data = new Uint8Array(data);
  return typeof data === 'string' || isUint8Array(data)
    ? call(data, false, optionsJson(options))
    : call(toJson(data), true, optionsJson(options));
}

/** @param {any} data Sets and maps are values, though they can be iterated. */
function isIterator(data) {
  return typeof data?.next === 'function' && data[Symbol.iterator] !== undefined;
}

/** @type {(data: any, options?: Options) => any} */
function fit(data, options) {
  /** @type {ReturnType<typeof writerFor> | undefined} */
  let writer;
  try {
    if (Array.isArray(data) && data.length > LONG) {
      (writer = new RecordWriter(options)).writeAll(data);
    } else if (isIterator(data)) {
      for (const item of data) (writer ??= writerFor(data, item, options)).write(item);
    } else if (data?.[Symbol.asyncIterator] === undefined && !isPromise(data)) {
      return unpack(send(native.fit, data, options));
    } else native.refuseAsync();
    return (writer ??= writerFor(data, undefined, options)).finish();
  } catch (error) {
    writer?.close();
    return raise(error);
  }
}

/** @type {(data: any, options?: Options) => Promise<any>} */
async function fitAsync(data, options) {
  /** @type {ReturnType<typeof writerFor> | undefined} */
  let writer;
  if (isPromise(data)) data = await data;
  try {
    if (Array.isArray(data) && data.length > LONG) {
      (writer = new RecordWriter(options)).writeAll(data);
      return await writer.finishAsync();
    }
    if (!isIterator(data) && data?.[Symbol.asyncIterator] === undefined) {
      return unpack(await send(native.fitAsync, data, options));
    }
    let count = 0;
    for await (const item of data) {
      (writer ??= writerFor(data, item, options)).write(item);
      // A source that is always ready would otherwise starve timers and sockets.
      if (++count % 4096 === 0) await new Promise(setImmediate);
    }
    return await (writer ??= writerFor(data, undefined, options)).finishAsync();
  } catch (error) {
    writer?.close();
    return raise(error);
  }
}

module.exports = { RecordWriter, fit, fitAsync };
