'use strict';

/** An error with a code, and words that say what to do. */
class StructuredError extends Error {
  /** @param {import('../types').ErrorFields} fields */
  constructor(fields) {
    super(fields.message);
    Object.assign(this, fields);
  }
}
StructuredError.prototype.name = 'StructuredError';

/**
 * Throws again what a call of the addon threw, as a StructuredError if it came from the core.
 * @param {any} thrown
 * @returns {never}
 */
function raise(thrown) {
  const isOurs = thrown?.code === 'GenericFailure' && thrown.message.startsWith('{"code":');
  throw isOurs ? new StructuredError(JSON.parse(thrown.message)) : thrown;
}

module.exports = { StructuredError, raise };
