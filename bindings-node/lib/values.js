'use strict';

/**
 * Any value as JSON text.
 * @param {unknown} value
 * @returns {string}
 */
function toJson(value) {
  return JSON.stringify(value) ?? 'null';
}

/**
 * Options as the addon takes them.
 * @param {object | null | undefined} options
 * @returns {string | undefined}
 */
function optionsJson(options) {
  return options == null ? undefined : toJson(options);
}

module.exports = { optionsJson, toJson };
