'use strict';

const { StructuredError, call, fieldsOf } = require('./errors');
const { checkOptions } = require('./options');
const { optionsJson, toJson } = require('./values');

/**
 * @type {{
 *   format(data: string, format?: string | null, options?: string): string,
 *   formatTable(headers: string, rows: string, format?: string | null, options?: string): string,
 *   formatError(error: string, format?: string | null, options?: string): string,
 *   resolveFormat(flags?: string): import('../types').Format,
 *   colorEnabled(stream: string, noColor: boolean): boolean,
 * }}
 */
const native = require('./native');

/** @type {typeof import('../types').format} */
function format(data, name, options) {
  return call(() => native.format(toJson(data), name, optionsJson(options)));
}

/** @type {typeof import('../types').formatTable} */
function formatTable(headers, rows, name, options) {
  return call(() => native.formatTable(toJson(headers), toJson(rows), name, optionsJson(options)));
}

/** @type {typeof import('../types').formatError} */
function formatError(error, name, options) {
  const fields = fieldsOf(StructuredError.from(error));
  return call(() => native.formatError(toJson(fields), name, optionsJson(options)));
}

/** @type {typeof import('../types').resolveFormat} */
function resolveFormat(flags) {
  return call(() => native.resolveFormat(optionsJson(flags)));
}

/** @type {typeof import('../types').colorEnabled} */
function colorEnabled(stream = 'stdout', options) {
  checkOptions(options, ['noColor']);
  return call(() => native.colorEnabled(stream, Boolean(options?.noColor)));
}

module.exports = { colorEnabled, format, formatError, formatTable, resolveFormat };
