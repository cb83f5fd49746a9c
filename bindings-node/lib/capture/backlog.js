'use strict';

// What Node holds for a full pipe, and `process.exit` would drop.
//
// Making the pipe block would save it, but would also stall every write of the host's. So the pipe
// stays as it is: our own lines wait for room, and whatever has queued is written out at exit.

/** @type {{ writeNow(toStderr: boolean, bytes: Uint8Array): void, streamsAreJoined(): boolean }} */
const native = require('../native');

/**
 * @typedef {{ chunk: any, encoding: BufferEncoding }} Piece
 * @typedef {NodeJS.WriteStream & { fd?: number, _handle?: any, writableBuffer?: Piece[] }} Stream
 */

/** Copies of this module, as in Jest's sandboxes, share the one backlog of a stream. */
const BACKLOG = Symbol.for('outcap.backlog');

/** @param {Piece[]} pieces */
function bytesOf(pieces) {
  return Buffer.concat(pieces.map(({ chunk, encoding }) => Buffer.from(chunk, encoding)));
}

class Backlog {
  /** Whether what is being written shows an event. */
  isOurs = false;
  #stream;
  #toStderr;
  /** @type {Piece[]} The write that libuv has in hand. Only its unwritten size can be read back. */
  #begun = [];
  /** How many pieces of the stream's own queue have been written out. */
  #flushed = 0;

  /** @type {(stream: Stream, toStderr: boolean) => Backlog | undefined} Files and terminals have none. */
  static of(stream, toStderr) {
    if (stream._handle?.writeQueueSize === undefined || stream.isTTY) return undefined;
    if (!(BACKLOG in stream)) Object.defineProperty(stream, BACKLOG, { value: new Backlog(stream, toStderr) });
    return /** @type {any} */ (stream)[BACKLOG];
  }

  /** @param {Stream} stream @param {boolean} toStderr */
  constructor(stream, toStderr) {
    this.#stream = stream;
    this.#toStderr = toStderr;
    const { _write, _writev } = stream;
    stream._write = (chunk, encoding, done) => {
      if (this.isOurs) {
        this.#send(Buffer.from(chunk, encoding));
        return done();
      }
      _write.call(stream, chunk, encoding, done);
      this.#note([{ chunk, encoding }]);
    };
    stream._writev = (pieces, done) => {
      // Node overwrites the entries of a batch of buffers.
      const copy = [...pieces];
      _writev?.call(stream, pieces, done);
      this.#note(copy);
    };
    process.once('exit', () => this.flush());
  }

  /** @param {Piece[]} pieces */
  #note(pieces) {
    this.#begun = this.#stream._handle?.writeQueueSize > 0 ? pieces : [];
  }

  /** The other stream, if it leads to the same pipe and has a queue that our line must not pass. */
  get ahead() {
    const other = this.#toStderr ? process.stdout : process.stderr;
    return other.writableLength > 0 && BACKLOG in other && native.streamsAreJoined() ? other : undefined;
  }

  /** @param {Buffer} bytes */
  #send(bytes) {
    const { ahead } = this;
    // A replaced `write` has had its turn, on this stream.
    if (ahead) Object.getPrototypeOf(ahead).write.call(ahead, bytes);
    else native.writeNow(this.#toStderr, bytes);
  }

  /** Writes out the queue. Only for a process that is exiting, where Node will not write it again. */
  flush() {
    const unwritten = this.#stream._handle?.writeQueueSize;
    if (!unwritten) return;
    const queued = this.#stream.writableBuffer?.slice(this.#flushed) ?? [];
    native.writeNow(this.#toStderr, bytesOf(this.#begun).subarray(-unwritten));
    for (const piece of queued) native.writeNow(this.#toStderr, bytesOf([piece]));
    this.#begun = [];
    this.#flushed += queued.length;
  }
}

module.exports = { Backlog };
