'use strict';

// A book is the JavaScript side of one log. A call into the addon costs more than keeping a
// message, so events that nobody is waiting to see are queued and cross together. Every other use
// of the log goes through `book.log`, which sends the queue first.

const { optionsJson, toLoggedJson } = require('../values');
const native = require('../native');

/** The calls on a log, from src/capture. Each takes `book.log` first. */
const logs = native.log;

/** @type {[string, boolean][]} */
const kinds = native.eventKinds();
/** The number of each kind of event, by its name. */
const KIND = Object.fromEntries(kinds.map(([name], kind) => [name, kind]));
/** Added to a kind when the payload is JSON. */
const JSON_PAYLOAD = 16;

const QUEUE_EVENTS = 512;
const QUEUE_UNITS = 1 << 15;
const MAX_SPARES = 1024;

// One queue serves all books, so that making a book allocates none.
const frames = new Float64Array(4 * QUEUE_EVENTS);
/** @type {{ log: any, text: string, count: number }} */
const queue = { log: undefined, text: '', count: 0 };
let books = 0;
/**
 * The handles of finished calls. Node frees a handle only between turns of the event loop, so a
 * long run of calls would otherwise pile them up.
 * @type {unknown[]}
 */
const spares = [];

function flush() {
  const { log, text, count } = queue;
  queue.log = undefined;
  queue.text = '';
  queue.count = 0;
  if (count > 0) logs.keep(log, text, frames, count);
}

class Book {
  /** @type {unknown} */
  #log;
  #hasColor = false;
  /** Later books have higher numbers. */
  born = ++books;
  /** @type {number} One bit for each kind that is shown. */
  shown;
  /** Whether this is the book of a call that has returned. */
  isOver = false;
  /** @type {Set<Book> | undefined} The older books whose secrets a call masks. */
  #guests;
  /** @type {((print: () => void) => void) | undefined} Runs a print where a call does not hear it. */
  aside;

  /**
   * @param {object} [options]
   * @param {string} [call] The name of the command, for the book of an `executeCommand`.
   * @param {Book} [outer] Whose settings such a book starts with, and who takes its late events.
   */
  constructor(options, call, outer) {
    this.outer = outer;
    const spare = outer && spares.pop();
    const json = optionsJson(options);
    if (spare) attempt(() => logs.reopen(spare, json, call, outer.log));
    this.#log = spare ?? attempt(() => logs.open(json, call, outer?.log));
    this.shown = logs.shownKinds(this.#log);
  }

  /** The log's handle. A call that has given up its own gets an empty one for any late reads. */
  get #handle() {
    return (this.#log ??= logs.open(undefined, ''));
  }

  /** The log's handle, up to date. */
  get log() {
    if (queue.log === this.#handle) flush();
    return this.#log;
  }

  /**
   * Ends a call, and returns its result as JSON.
   * @param {string | undefined} thrown
   * @returns {string}
   */
  finish(thrown) {
    this.isOver = true;
    const result = logs.finish(this.log, thrown);
    if (spares.length < MAX_SPARES && !logs.hasSecrets(this.#log)) {
      spares.push(this.#log);
      this.#log = undefined;
    }
    return result;
  }

  /** @returns {Book} This book, or once its call has returned, the nearest around it that lasts. */
  heir() {
    if (!this.isOver || this.outer === undefined) return this;
    this.lendSecrets(this.outer);
    return this.outer.heir();
  }

  /** @param {Book} other Masks this book's secrets from now on. */
  lendSecrets(other) {
    if (this.#log !== undefined) logs.shareSecrets(other.log, this.#log);
  }

  /** @param {Book} guest An older book that speaks into this one. */
  admit(guest) {
    if (this.#guests?.has(guest)) return;
    (this.#guests ??= new Set()).add(guest);
    guest.lendSecrets(this);
  }

  /** Call before showing. A Worker or a Jest sandbox has its own environment, which Rust can't see. */
  detectColor() {
    if (this.#hasColor) return;
    this.#hasColor = true;
    logs.detectColor(this.#handle, process.env, !!process.stdout.isTTY, !!process.stderr.isTTY);
  }

  /** Makes the next shown event look at the environment again. */
  forgetColor() {
    this.#hasColor = false;
  }

  /** @param {number} kind */
  shows(kind) {
    return (this.shown & (1 << kind)) !== 0;
  }

  /**
   * Keeps an event without showing it.
   * @param {number} head From `headOf`.
   * @param {number} command
   * @param {string} text From `textOf`.
   * @param {string} label
   */
  keep(head, command, text, label) {
    if (queue.log !== this.#handle) {
      flush();
      queue.log = this.#log;
    }
    const at = 4 * queue.count++;
    frames[at] = head;
    frames[at + 1] = command;
    frames[at + 2] = label.length;
    frames[at + 3] = text.length;
    queue.text += label + text;
    if (queue.count === QUEUE_EVENTS || queue.text.length > QUEUE_UNITS) flush();
  }
}

/**
 * @param {number} kind
 * @param {unknown} value
 */
function headOf(kind, value) {
  return typeof value === 'string' ? kind : kind + JSON_PAYLOAD;
}

/** @param {unknown} value */
function textOf(value) {
  return typeof value === 'string' ? value : toLoggedJson(value);
}

/**
 * A name, title or key, from whatever was passed as one.
 * @param {unknown} value
 */
function labelOf(value) {
  if (value === undefined || value === null) return '';
  const text = textOf(value);
  return text !== value && text[0] === '"' ? String(JSON.parse(text)) : text;
}

/**
 * The label of a list or a table.
 * @param {unknown} options
 */
function optionsOf(options) {
  return options === undefined || options === null ? '' : toLoggedJson(options);
}

/** @param {number} kind */
function goesToStderr(kind) {
  return kinds[kind][1];
}

/**
 * Makes a call of the addon that may be refused.
 * @template T
 * @param {() => T} call
 * @returns {T}
 */
function attempt(call) {
  try {
    return call();
  } catch (error) {
    // Loaded late, since it needs `util`, which a test of the drop-in's user may have mocked.
    return require('../errors').raise(error);
  }
}

module.exports = { Book, KIND, attempt, goesToStderr, headOf, labelOf, logs, optionsOf, textOf };
