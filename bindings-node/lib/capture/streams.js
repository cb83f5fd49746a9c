'use strict';

// Gets shown lines out of the process, in order with the host's own prints.

const { Backlog } = require('./backlog');
const { goesToStderr } = require('./book');
const { currentScope } = require('./scope');

/** @typedef {import('./backlog').Stream} Stream */

/** @type {(InstanceType<typeof Backlog> | undefined)[] | undefined} Those of stdout and stderr. */
let backlogs;

function ignore() {}

/** @param {number} kind */
function backlogFor(kind) {
  backlogs ??= [Backlog.of(process.stdout, false), Backlog.of(process.stderr, true)];
  return backlogs[Number(goesToStderr(kind))];
}

/** @type {(kind: number) => Stream} */
function streamFor(kind) {
  return goesToStderr(kind) ? process.stderr : process.stdout;
}

/**
 * Whether writing to the descriptor that shows `kind` is the same as writing to its stream: nothing
 * is queued, and nobody has replaced its `write`.
 * @param {number} kind
 */
function isDirect(kind) {
  const stream = streamFor(kind);
  return (
    backlogFor(kind)?.ahead === undefined &&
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
 * Runs what prints an event of `kind`.
 * @param {number} kind
 * @param {() => void} print
 */
function show(kind, print) {
  const [stream, backlog, aside] = [streamFor(kind), backlogFor(kind), currentScope()?.call?.aside];
  if (backlog) backlog.isOurs = true;
  try {
    if (aside) aside(print);
    else print();
  } finally {
    if (backlog) backlog.isOurs = false;
  }
  // A line that is queued may yet fail.
  if (stream.errored || stream.writableLength > 0) excuse(stream);
  // A listener of 'exit' may come after the backlog's own.
  if (/** @type {any} */ (process)._exiting) backlogs?.forEach((each) => each?.flush());
}

/**
 * Writes the lines that the addon did not.
 * @param {number} kind
 * @param {string | null} lines
 */
function write(kind, lines) {
  if (lines !== null) show(kind, () => streamFor(kind).write(lines));
}

module.exports = { isDirect, show, write };
