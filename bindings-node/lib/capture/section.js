'use strict';

const { optionsJson } = require('../values');
const { KIND, attempt, headOf, labelOf, logs, textOf } = require('./book');
const { bookIn, commandIn, currentScope } = require('./scope');
const { isDirect, streamFor, write } = require('./streams');

/** @typedef {import('../../types/capture').LineOptions} LineOptions */

/** The live log of one section. See types/capture.d.ts. */
class Section {
  #book;

  /**
   * @param {import('./scope').Book} book
   * @param {string} title
   */
  constructor(book, title) {
    this.#book = book;
    this.title = title;
  }

  /**
   * @param {number} kind
   * @param {unknown} message
   * @param {LineOptions} [options]
   */
  #say(kind, message, options) {
    const scope = currentScope();
    const own = this.#book;
    const time = options?.time === undefined ? undefined : Number(options.time);
    const [head, text] = [headOf(kind, message), textOf(message)];
    const [source, key] = [labelOf(options?.source), labelOf(options?.key)];
    /** @type {(book: typeof own, direct: boolean) => string | null} */
    const add = (book, direct) =>
      logs.addLine(book.log, head, commandIn(book, scope), this.title, text, source, key, time, direct);

    // A section outlives a call, so the call gets a copy and decides only whether it is shown.
    const book = scope?.call?.done ? own : bookIn(own, scope);
    if (book !== own) add(own, false);
    if (!book.shows(kind)) return void add(book, false);
    const stream = streamFor(kind);
    book.detectColor();
    write(stream, add(book, isDirect(stream)));
  }

  /** @param {unknown} message @param {LineOptions} [options] */
  log(message, options) {
    this.#say(KIND.info, message, options);
  }

  /** @param {unknown} message @param {LineOptions} [options] */
  success(message, options) {
    this.#say(KIND.success, message, options);
  }

  /** @param {unknown} message @param {LineOptions} [options] */
  info(message, options) {
    this.#say(KIND.info, message, options);
  }

  /** @param {unknown} message @param {LineOptions} [options] */
  warn(message, options) {
    this.#say(KIND.warning, message, options);
  }

  /** @param {unknown} message @param {LineOptions} [options] */
  error(message, options) {
    this.#say(KIND.error, message, options);
  }

  /** @param {unknown} message @param {LineOptions} [options] */
  debug(message, options) {
    this.#say(KIND.debug, message, options);
  }

  /** @param {object} [options] */
  read(options) {
    const { text, cursor } = attempt(() => logs.readSection(this.#book.log, this.title, optionsJson(options)));
    return { text, cursor };
  }
}

module.exports = { Section };
