'use strict';

const { checkOptions } = require('../options');
const { optionsJson } = require('../values');
const { KIND, attempt, headOf, labelOf, logs, textOf } = require('./book');
const { bookIn, commandIn, currentScope } = require('./scope');
const { isDirect, write } = require('./streams');

/** @typedef {import('../../types/capture').LineOptions} LineOptions */

const LINE_OPTIONS = ['source', 'key', 'time'];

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
    checkOptions(options, LINE_OPTIONS);
    const scope = currentScope();
    const own = this.#book;
    const time = options?.time == null ? undefined : new Date(options.time).getTime();
    const [head, text] = [headOf(kind, message), textOf(message)];
    const [source, key] = [labelOf(options?.source), labelOf(options?.key)];
    /** @type {(book: typeof own, direct: boolean) => string | null} */
    const add = (book, direct) =>
      attempt(() => logs.addLine(book.log, head, commandIn(book, scope), this.title, text, source, key, time, direct));

    // A section outlives a call, so the call gets a copy and decides only whether it is shown.
    const book = bookIn(own, scope);
    if (book !== own) add(own, false);
    if (!book.shows(kind)) return void add(book, false);
    book.detectColor();
    write(kind, add(book, isDirect(kind)));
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
