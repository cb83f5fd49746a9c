'use strict';

// `Capture` and `executeCommand`. types/capture.d.ts documents them.

const { unpack } = require('../forms');
const native = require('../native');
const { checkOptions } = require('../options');
const { optionsJson, toLoggedJson } = require('../values');
const { Book, KIND, attempt, headOf, labelOf, logs, optionsOf, textOf } = require('./book');
const { bookIn, commandIn, currentScope, runIn } = require('./scope');
const { Section } = require('./section');
const { isDirect, write } = require('./streams');

/** @typedef {import('./scope').Book} Book */

const { success, info, warning, error, debug, raw } = KIND;

class Command {
  #book;
  #id;

  /**
   * @param {Book} book
   * @param {number} id
   * @param {string} [name]
   */
  constructor(book, id, name) {
    this.#book = book;
    this.#id = id;
    this.name = name;
  }

  /** @param {string} [format] */
  render(format) {
    return attempt(() => logs.render(this.#book.log, this.#id, format));
  }

  /** @param {object} [options] */
  fit(options) {
    return unpack(attempt(() => logs.fit(this.#book.log, this.#id, optionsJson(options))));
  }

  release() {
    logs.release(this.#book.log, this.#id);
  }
}

class Capture {
  #book;

  /** @param {object} [options] */
  constructor(options) {
    this.#book = options instanceof Book ? options : new Book(options);
  }

  /** The book to read and to configure. */
  get #current() {
    return this.#book.isOver ? this.#book : bookIn(this.#book, currentScope());
  }

  /**
   * @param {number} kind
   * @param {unknown} value
   * @param {string} label
   */
  #say(kind, value, label) {
    const head = headOf(kind, value);
    const text = textOf(value);
    const scope = currentScope();
    const book = bookIn(this.#book, scope);
    const command = commandIn(book, scope);
    if (!book.shows(kind)) return book.keep(head, command, text, label);
    book.detectColor();
    write(kind, logs.say(book.log, head, command, text, label || undefined, isDirect(kind)));
  }

  /** @param {object} [options] */
  configure(options) {
    const book = this.#current;
    attempt(() => logs.configure(book.log, optionsJson(options)));
    book.shown = logs.shownKinds(book.log);
  }

  get verbosity() {
    return logs.verbosity(this.#current.log);
  }

  /** @param {unknown} message */
  success(message) {
    this.#say(success, message, '');
  }

  /** @param {unknown} message */
  info(message) {
    this.#say(info, message, '');
  }

  /** @param {unknown} message */
  warn(message) {
    this.#say(warning, message, '');
  }

  /** @param {unknown} message @param {string} [type] */
  error(message, type) {
    this.#say(error, message, labelOf(type));
  }

  /** @param {unknown} message */
  debug(message) {
    this.#say(debug, message, '');
  }

  /** @param {unknown} content */
  raw(content) {
    this.#say(raw, content, '');
  }

  /** @param {unknown[]} args A value, or a name and a value. */
  data(...args) {
    this.#say(KIND.data, args.at(-1), labelOf(args.at(-2)));
  }

  /** @param {unknown} items @param {{ numbered?: boolean }} [options] */
  list(items, options) {
    checkOptions(options, ['numbered']);
    this.#say(KIND.list, drained(items), optionsOf(options));
  }

  /** @param {unknown} first The rows, or the header. @param {any} [second] Options, or the rows. */
  table(first, second) {
    if (second?.[Symbol.iterator]) return this.#say(KIND.table, [first, ...second], optionsOf({ header: true }));
    checkOptions(second, ['header']);
    this.#say(KIND.table, drained(first), optionsOf(second));
  }

  /** @param {unknown} text */
  header(text) {
    this.#say(KIND.header, text, '');
  }

  /** @param {unknown} text */
  subheader(text) {
    this.#say(KIND.subheader, text, '');
  }

  /** @param {string} key @param {unknown} value */
  keyValue(key, value) {
    this.#say(KIND.keyValue, value, labelOf(key));
  }

  /** @param {unknown} text */
  detail(text) {
    this.#say(KIND.detail, text, '');
  }

  blank() {
    this.#say(KIND.blank, '', '');
  }

  /** @param {string} title @param {any} [content] @param {{ description?: string }} [options] */
  section(title, content, options) {
    checkOptions(options, ['description']);
    const isOptions = isSectionOptions(content);
    const description = (isOptions ? content : options)?.description;
    const name = labelOf(title);
    const hasContent = content !== undefined && !isOptions;
    if (hasContent) this.#say(KIND.section, drained(content), name);
    if (!hasContent || description !== undefined) {
      logs.openSection(this.#book.log, name, description === undefined ? undefined : labelOf(description));
    }
    return new Section(this.#book, name);
  }

  sections() {
    return JSON.parse(logs.sections(this.#book.log));
  }

  /** @param {string} title @param {object} [options] */
  readSection(title, options) {
    return new Section(this.#book, labelOf(title)).read(options);
  }

  /**
   * @template T
   * @param {string} name
   * @param {(command: Command) => T} fn
   */
  command(name, fn) {
    checkFunction(fn);
    const outer = currentScope();
    const book = bookIn(this.#book, outer);
    const command = logs.begin(book.log, commandIn(book, outer), labelOf(name));
    return runIn({ book, command, call: outer?.call, outer }, fn, new Command(book, command, name));
  }

  /** @param {string | undefined} name Without one, the whole log. */
  #find(name) {
    const book = this.#current;
    return new Command(book, name === undefined ? 0 : attempt(() => logs.find(book.log, labelOf(name))));
  }

  /** @param {string} [format] @param {string | { command?: string }} [command] */
  render(format, command) {
    checkOptions(command, ['command']);
    return this.#find(typeof command === 'string' ? command : command?.command).render(format);
  }

  /** @param {{ command?: string }} [options] */
  fit(options) {
    const { command, ...rest } = options ?? {};
    return this.#find(command).fit(rest);
  }

  /** @param {string} [command] */
  release(command) {
    this.#find(command).release();
  }
}

/**
 * The items of an iterator, where items are expected. As a mere value it would be left unread.
 * @param {any} items
 */
function drained(items) {
  return typeof items?.next === 'function' && items[Symbol.iterator] ? [...items] : items;
}

/** @param {any} value Any other object is a section's content. */
function isSectionOptions(value) {
  const isPlain = value?.constructor?.name === 'Object' && !value[Symbol.iterator];
  return isPlain && Object.keys(value).every((key) => key === 'description');
}

/** @param {unknown} fn */
function checkFunction(fn) {
  if (typeof fn !== 'function') attempt(native.refuseCommand);
}

/** @type {Book | undefined} */
let dropIn;

/** The drop-in's book: that of the call in progress, else the one of this module. */
function dropInBook() {
  return currentScope()?.call?.heir() ?? (dropIn ??= new Book());
}

/**
 * @param {string} name
 * @param {(capture: Capture) => unknown} fn
 * @param {object} [options]
 */
async function executeCommand(name, fn, options) {
  checkFunction(fn);
  const book = new Book(options, labelOf(name), dropInBook());
  let outer = currentScope();
  // Else calls that each schedule the next would all be kept.
  while (outer?.book.isOver) outer = outer.outer;
  let thrown;
  try {
    await runIn({ book, command: 0, call: book, outer }, fn, new Capture(book));
  } catch (error) {
    thrown = toLoggedJson(error);
  }
  return JSON.parse(book.finish(thrown));
}

module.exports = { Capture, dropInBook, executeCommand };
