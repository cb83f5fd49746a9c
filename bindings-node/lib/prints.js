'use strict';

const { inspect, types } = require('node:util');
const { call } = require('./errors');
const { unpack } = require('./forms');
const { optionsJson, toLoggedJson } = require('./values');

/**
 * @typedef {object} Prints
 * @property {() => number} mayBatch
 * @property {() => boolean} takesWarnings
 * @property {() => boolean} isEmpty
 * @property {(index: number, chunk: string | Uint8Array) => Uint8Array | null} write
 * @property {(type: string, message: string) => Uint8Array | null} warn
 * @property {() => Uint8Array[] | null} finish
 * @property {(index: number) => string} stream
 * @property {() => string} warnings
 * @property {(json: string) => string} masked
 * @property {(success: boolean, words: string[]) => string} text
 * @property {(success: boolean, words: string[], options?: string) => string} fit
 */
/**
 * @type {{
 *   Prints: new (work: unknown, options?: string, parent?: Prints) => Prints,
 *   protectStdout: () => number,
 * }}
 */
const native = require('./native');

/** `fit` bounds the text, so nothing is left out here. */
const WHOLE = { depth: 128, maxArrayLength: null, maxStringLength: null };

/** @type {typeof import('./hooks') | undefined} */
let hooks;
/** @type {import('node:stream').Writable | undefined} */
let protocol;

/**
 * The type, message and backtrace of whatever was thrown.
 * @param {any} thrown
 */
function describe(thrown) {
  if (!(thrown instanceof Error || types.isNativeError(thrown))) {
    return [typeof thrown, typeof thrown === 'string' ? thrown : inspect(thrown, WHOLE), ''];
  }
  // Unlike `stack`, this goes on to the error's properties and causes.
  const report = inspect(thrown);
  const frames = report.indexOf('\n    at ');
  const name = thrown.name === 'Error' ? thrown.constructor.name : thrown.name;
  return [String(name || 'Error'), String(thrown.message), frames < 0 ? '' : report.slice(frames + 1)];
}

/** What some code printed, and how it ended. Large output stays on disk until it is read. */
class Captured {
  #prints;
  /** @type {[string?, string?]} */
  #streams = [];

  /**
   * @param {Prints} prints
   * @param {boolean} success
   * @param {unknown} result
   */
  constructor(prints, success, result) {
    this.#prints = prints;
    this.success = success;
    this.value = success ? result : undefined;
    this.error = success ? undefined : result;
  }

  get stdout() {
    return (this.#streams[0] ??= call(() => this.#prints.stream(0)));
  }

  get stderr() {
    return (this.#streams[1] ??= call(() => this.#prints.stream(1)));
  }

  get warnings() {
    return JSON.parse(this.#prints.warnings());
  }

  get isEmpty() {
    return this.#prints.isEmpty();
  }

  #words() {
    if (!this.success) return describe(this.error);
    return this.value === undefined ? [] : [inspect(this.value, WHOLE)];
  }

  /** @param {object} [options] */
  fit(options) {
    return unpack(call(() => this.#prints.fit(this.success, this.#words(), optionsJson(options))));
  }

  toString() {
    return call(() => this.#prints.text(this.success, this.#words()));
  }

  #fields() {
    const { success, stdout, stderr, warnings, value, error } = this;
    return { success, stdout, stderr, warnings, value, error };
  }

  toJSON() {
    const [type, message, stack] = this.success ? [] : describe(this.error);
    const outcome = toLoggedJson({ value: this.value, error: type && { type, message, stack } });
    return { ...this.#fields(), error: undefined, ...JSON.parse(call(() => this.#prints.masked(outcome))) };
  }

  [inspect.custom]() {
    return this.#fields();
  }
}

/** @type {(work: () => any, options?: import('../types').PrintsOptions) => Promise<any>} */
async function capture(work, options) {
  const { Scope, drained } = (hooks ??= require('./hooks'));
  const earlier = options?.fd && drained();
  if (earlier) await earlier;

  const json = optionsJson(options);
  const scope = call(() => new Scope((parent) => new native.Prints(work, json, parent)));
  const prints = /** @type {Prints} */ (scope.prints);
  // Node reports a fatal error after this event, and the report must reach the real stderr.
  const end = () => scope.end();
  if (options?.fd) process.prependListener('exit', end);
  try {
    const value = scope.run(work);
    return new Captured(prints, true, typeof value?.then === 'function' ? await value : value);
  } catch (error) {
    return new Captured(prints, false, error);
  } finally {
    end();
    if (options?.fd) process.off('exit', end);
  }
}

/**
 * A stream of the kind that Node would make for a stdout like `fd`.
 * @param {number} fd
 */
function streamOf(fd) {
  const fs = require('node:fs');
  const stats = fs.fstatSync(fd);
  if (stats.isFIFO() || stats.isSocket()) {
    return new (require('node:net').Socket)({ fd, readable: false, writable: true });
  }
  const tty = require('node:tty');
  if (tty.isatty(fd)) return new tty.WriteStream(fd);
  return new (require('node:stream').Writable)({
    write(chunk, _, done) {
      try {
        fs.writeFileSync(fd, chunk);
      } catch (error) {
        return done(/** @type {Error} */ (error));
      }
      done();
    },
  });
}

function protectStdout() {
  if (!protocol) {
    protocol = streamOf(call(native.protectStdout));
    (hooks ??= require('./hooks')).divertStdout();
  }
  return protocol;
}

module.exports = { capture, protectStdout };
