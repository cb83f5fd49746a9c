'use strict';

// Gets shown lines out of the process, in order with the host's own prints.

const native = require('../native');
const { goesToStderr } = require('./book');
const { show } = require('./scope');

/** @typedef {NodeJS.WriteStream & { fd?: number, _handle?: any, writableBuffer?: any[] }} Stream */

/** @type {WeakSet<Stream>} */
const prepared = new WeakSet();

function ignore() {}

/**
 * The stream that shows `kind`.
 *
 * Node queues what a full pipe will not take, and `process.exit` drops the queue. So from the first
 * shown line on, a pipe blocks, as files and terminals always do.
 * @param {number} kind
 * @returns {Stream}
 */
function streamFor(kind) {
  const toStderr = goesToStderr(kind);
  /** @type {Stream} */
  const stream = toStderr ? process.stderr : process.stdout;
  if (prepared.has(stream)) return stream;
  prepared.add(stream);
  stream._handle?.setBlocking?.(true);
  // The host has filled the pipe already, and our lines must wait behind its own.
  if (stream.writableLength > 0 && stream.fd !== undefined) {
    process.once('exit', () => {
      for (const { chunk, encoding } of stream.writableBuffer ?? []) {
        native.writeNow(toStderr, Buffer.from(chunk, encoding));
      }
    });
  }
  return stream;
}

/**
 * Whether writing to the descriptor is the same as writing to the stream: nothing is queued there,
 * and nobody has replaced its `write`.
 * @param {Stream} stream
 */
function isDirect(stream) {
  return (
    (stream.fd === 1 || stream.fd === 2) &&
    stream.writableLength === 0 &&
    !Object.hasOwn(stream, 'write')
  );
}

/**
 * Keeps a failed write, as to a closed pipe, from becoming an uncaught error.
 * @param {Stream} stream
 */
function excuse(stream) {
  if (stream.listenerCount('error') === 0) stream.once('error', ignore);
}

/**
 * Writes the lines that the addon did not.
 * @param {Stream} stream
 * @param {string | null} lines
 */
function write(stream, lines) {
  if (lines !== null) show(() => stream.write(lines, (error) => error && excuse(stream)));
}

module.exports = { excuse, isDirect, streamFor, write };
