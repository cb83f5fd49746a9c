'use strict';

/**
 * The result that the addon packed: a plain object that reads like its JSON, and whose string is
 * its text form. Bare data has no text form, and is returned as it is.
 * @param {string} packed
 * @returns {any}
 */
function unpack(packed) {
  const end = packed.indexOf('\n');
  if (end < 0) return JSON.parse(packed);
  const toString = () => packed.slice(end + 1);
  return Object.defineProperty(JSON.parse(packed.slice(0, end)), 'toString', { value: toString });
}

module.exports = { unpack };
