// Input that comes in pieces. Records cross to the addon in batches, as JSON arrays.
'use strict';

const { isUint8Array } = require('node:util').types;
const { call, raise } = require('./errors');
const { unpack } = require('./forms');
const { optionsJson, toJson } = require('./values');

/**
 * @typedef {object} Writer
 * @property {(piece: unknown) => void} push
 * @property {() => string} finish
 * @property {() => Promise<string>} finishAsync
 * @property {() => void} close
 */
/** @type {{ Writer: new (isText: boolean, options?: string) => Writer }} */
const native = require('./native');

/** About how many characters cross at a time. */
const BATCH = 1 << 16;

/** Fits records that come one at a time. */
class RecordWriter {
  #writer;
  #batch = '';
  #isOpen = true;

  /** @param {import('../types').FitOptions} [options] */
  constructor(options) {
    this.#writer = call(() => new native.Writer(false, optionsJson(options)));
  }

  /** @param {unknown} record It is read now, so the caller may reuse it. */
  write(record) {
    this.#batch += `,${toJson(record)}`;
    if (this.#batch.length >= BATCH || !this.#isOpen) this.#flush();
  }

  /** @param {readonly unknown[]} records */
  writeAll(records) {
    this.#flush();
    for (let from = 0, count = 16; from < records.length; ) {
      const json = toJson(records.slice(from, from + count));
      call(() => this.#writer.push(json));
      from += count;
      count = Math.min(4 * count, Math.ceil((count * BATCH) / json.length));
    }
  }

  finish() {
    this.#flush();
    this.#isOpen = false;
    return call(() => unpack(this.#writer.finish()));
  }

  async finishAsync() {
    this.#flush();
    this.#isOpen = false;
    return this.#writer.finishAsync().then(unpack, raise);
  }

  close() {
    this.#isOpen = false;
    this.#writer.close();
  }

  #flush() {
    const json = `[${this.#batch.slice(1)}]`;
    this.#batch = '';
    call(() => this.#writer.push(json));
  }
}

/** Fits text that comes in chunks. */
class TextWriter {
  #writer;

  /** @param {import('../types').FitOptions} [options] */
  constructor(options) {
    this.#writer = call(() => new native.Writer(true, optionsJson(options)));
  }

  /** @param {unknown} chunk */
  write(chunk) {
    call(() => this.#writer.push(chunk));
  }

  finish() {
    return call(() => unpack(this.#writer.finish()));
  }

  finishAsync() {
    return this.#writer.finishAsync().then(unpack, raise);
  }

  close() {
    this.#writer.close();
  }
}

/**
 * The writer for a source whose first item is `first`. Bytes are chunks of text, and so are the
 * strings of a stream that is not in object mode.
 * @param {any} source
 * @param {unknown} first
 * @param {import('../types').FitOptions | undefined} options
 */
function writerFor(source, first, options) {
  const isText = isUint8Array(first) || source.readableObjectMode === false;
  if (!isText) return new RecordWriter(options);
  // A string has been decoded already.
  return new TextWriter(typeof first === 'string' ? { ...options, encoding: undefined } : options);
}

module.exports = { RecordWriter, writerFor };
