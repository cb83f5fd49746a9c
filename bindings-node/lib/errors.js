'use strict';

const { isNativeError } = require('node:util').types;
const { checkOptions } = require('./options');

/** @typedef {import('../types').ErrorFields} ErrorFields */
/**
 * @type {{
 *   checkError(json: string): string,
 *   errorFromException(typeName: string, message: string, code: string): string,
 *   Catalogue: new (json: string) => { error(code: string, context: string): string },
 * }}
 */
const native = require('./native');

/** Loaded when used, since values.js raises errors too. @type {(value: unknown) => string} */
const toJson = (value) => require('./values').toJson(value);

/** An error with a code, and words that say what to do. */
class StructuredError extends Error {
  /** @param {ErrorFields & { cause?: unknown }} given */
  constructor(given) {
    const { cause, ...fields } = given ?? {};
    const { message, ...checked } = JSON.parse(call(() => native.checkError(toJson(fields))));
    super(message, cause === undefined ? undefined : { cause });
    // The context stays the caller's own values.
    Object.assign(this, checked, checked.context && { context: given.context });
  }

  /** @param {any} thrown */
  static from(thrown) {
    if (thrown instanceof StructuredError) return thrown;
    const text = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : '');
    const isError = isNativeError(thrown) || thrown instanceof Error;
    if (!isError || thrown.name === 'StructuredError') {
      try {
        return new StructuredError({ ...fieldsOf(thrown), cause: thrown.cause });
      } catch {
        // It only looked like one, so it converts as any other value does.
      }
    }
    const type = !isError ? '' : thrown.name === 'Error' ? thrown.constructor.name : thrown.name;
    const message = text(thrown) || text(thrown?.message);
    const shown = message || isError ? message : require('node:util').inspect(thrown);
    const json = native.errorFromException(text(type), shown, text(thrown?.code));
    return new StructuredError({ ...JSON.parse(json), cause: thrown });
  }

  toJSON() {
    return JSON.parse(call(() => native.checkError(toJson(fieldsOf(this)))));
  }
}
StructuredError.prototype.name = 'StructuredError';

/** Error codes with templates. */
class Catalogue {
  #native;

  /** @param {object} entries */
  constructor(entries) {
    this.#native = call(() => new native.Catalogue(toJson(entries)));
  }

  /**
   * @param {string} code
   * @param {Record<string, unknown>} [context]
   * @param {{ cause?: unknown, requestId?: string }} [options]
   */
  error(code, context, options) {
    checkOptions(options, ['cause', 'requestId']);
    const fields = JSON.parse(call(() => this.#native.error(code, toJson(context ?? {}))));
    const error = new StructuredError({ ...fields, context, ...options });
    Error.captureStackTrace(error, this.error);
    return error;
  }
}

/**
 * What a structured error says now, as a plain object.
 * @type {(error: any) => ErrorFields}
 */
function fieldsOf({ code, message, guidance, recovery_command, context, request_id }) {
  return { code, message, guidance, recovery_command, context, request_id };
}

/**
 * Throws again what a call of the addon threw, as a StructuredError if it came from the core.
 * @param {any} thrown
 * @returns {never}
 */
function raise(thrown) {
  const isOurs = thrown?.code === 'GenericFailure' && thrown.message.startsWith('{"code":');
  throw isOurs ? new StructuredError(JSON.parse(thrown.message)) : thrown;
}

/**
 * Calls the addon, and raises what it throws.
 * @template T
 * @param {() => T} work
 */
function call(work) {
  try {
    return work();
  } catch (error) {
    return raise(error);
  }
}

module.exports = { Catalogue, StructuredError, call, fieldsOf, raise };
