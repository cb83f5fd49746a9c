'use strict';

// A drop-in for outputManager.js. types/output-manager.d.ts documents it.
//
// Test suites replace these exports one by one, so they are plain functions on a plain object, and
// nothing here needs `fs`, `path` or a timer.

const { dropInBook, executeCommand } = require('./capture/capture');
const { KIND, goesToStderr, headOf, labelOf, logs, optionsOf, textOf } = require('./capture/book');
const { show } = require('./capture/streams');
const { toJson } = require('./values');
const native = require('./native');

const VERBOSITY = { QUIET: 0, NORMAL: 1, VERBOSE: 2, DEBUG: 3 };

/** Stands for the command that the drop-in is in. */
const CURRENT = -1;

/**
 * What a template literal makes of `value`, unless that says nothing about it.
 * @param {unknown} value
 */
function spoken(value) {
  try {
    const text = String(value);
    return text.includes('[object ') ? undefined : text;
  } catch {
    return undefined;
  }
}

/**
 * @param {number} kind
 * @param {unknown} value
 * @param {string} label
 */
function say(kind, value, label) {
  const head = headOf(kind, value);
  const text = textOf(value);
  const book = dropInBook();
  book.keep(head, CURRENT, text, label);
  if (book.shows(kind)) print(kind, value, text, label);
}

/** @type {(kind: number, value: unknown, text: string, label: string) => void} */
function print(kind, value, text, label) {
  const [book, head] = [dropInBook(), headOf(kind, value)];
  const isMessage = kind !== KIND.list && kind !== KIND.table && kind !== KIND.section;
  const words = head === kind || !isMessage ? undefined : kind === KIND.raw ? text : spoken(value);
  book.detectColor();
  // The console shows a raw value in its own way, which may bring out more than was masked.
  const isBare = kind === KIND.raw && head !== kind && !logs.hasSecrets(book.log);
  for (const line of logs.prints(book.log, head, text, label, words)) {
    if (goesToStderr(kind)) show(kind, () => console.error(line));
    else show(kind, () => console.log(isBare ? value : line));
  }
}

/**
 * @param {number} kind
 * @param {unknown} value
 * @param {string} label
 * @returns {string}
 */
function styled(kind, value, label) {
  const book = dropInBook();
  const said = kind === KIND.section ? value : (spoken(value) ?? value);
  book.detectColor();
  return logs.format(book.log, headOf(kind, said), textOf(said), label);
}

/**
 * Two bits for a setting: whether it is given, and whether it is on.
 * @param {unknown} flag
 */
function bits(flag) {
  return flag === undefined ? 0 : flag ? 3 : 1;
}

/** @param {Record<string, any>} [options] Unknown options are ignored. */
function configure(options) {
  const { quiet, verbose, debug, noColor, json, suppressConsole, captureOutput } = options ?? {};
  const flags = [quiet, verbose, debug, noColor, json, suppressConsole, captureOutput];
  const packed = flags.reduce((all, flag, at) => all | (bits(flag) << (2 * at)), 0);
  const secrets = options?.secrets ? [options.secrets].flat().map(labelOf) : undefined;
  const command = options?.commandName ? labelOf(options.commandName) : undefined;
  const book = dropInBook();
  book.shown = logs.configureDropIn(book.log, packed, secrets, command);
}

function reset() {
  const book = dropInBook();
  book.shown = logs.reset(book.log);
  book.forgetColor();
}

/** @param {string | null} name */
function setCommandContext(name) {
  logs.setCommand(dropInBook().log, labelOf(name));
}

/** @param {string} [name] */
function grouped(name) {
  const json = logs.output(dropInBook().log, name);
  return json === null ? null : JSON.parse(json);
}

/** @param {unknown} output */
function toSimpleFormat(output) {
  return JSON.parse(native.groupedToSimple(toJson(output)));
}

/**
 * A long group of strings would spend most of its time crossing to the core and back. So the core
 * lays out two stand-ins in its place, and the messages are joined by what it put between those.
 * @param {any} output
 */
function toMarkdown(output) {
  const long = ['success', 'info', 'warning'].filter((group) => isLongText(output?.[group]));
  if (long.length === 0) return native.groupedToMarkdown(toJson(output));
  const unique = Math.random();
  const standIn = (/** @type {string} */ group) => `<${group} ${unique}>`;
  const short = long.map((group) => [group, [standIn(group), standIn(group), output[group].at(-1)]]);
  let rest = native.groupedToMarkdown(toJson({ ...output, ...Object.fromEntries(short) }));
  let markdown = '';
  for (const group of long) {
    const [before, between, after] = rest.split(standIn(group));
    markdown += before + output[group].slice(0, -1).join(between).toWellFormed();
    rest = after;
  }
  return markdown + rest;
}

/** @param {unknown} items */
function isLongText(items) {
  if (!Array.isArray(items) || items.length < 100) return false;
  return items.findIndex((item) => typeof item !== 'string') < 0;
}

/** @param {unknown} output @param {string} [format] */
function transformOutput(output, format) {
  if (format === 'simple') return toSimpleFormat(output);
  return format === 'markdown' ? toMarkdown(output) : output;
}

/** @typedef {typeof import('../types/output-manager')} Api */

exports.VERBOSITY = VERBOSITY;
exports.configure = configure;
exports.reset = reset;
exports.executeCommand = executeCommand;

/** @type {Api['success']} */
exports.success = (message) => say(KIND.success, message, '');
/** @type {Api['info']} */
exports.info = (message) => say(KIND.info, message, '');
/** @type {Api['warn']} */
exports.warn = (message) => say(KIND.warning, message, '');
/** @type {Api['error']} */
exports.error = (message, type) => say(KIND.error, message, labelOf(type));
/** @type {Api['debug']} */
exports.debug = (message) => say(KIND.debug, message, '');
/** @type {Api['section']} */
exports.section = (title, content) => say(KIND.section, content, labelOf(title));
/** @type {Api['list']} */
exports.list = (items, options) => say(KIND.list, items, optionsOf(options));
/** @type {Api['table']} */
exports.table = (rows, options) => say(KIND.table, rows, optionsOf(options));
/** @type {Api['raw']} */
exports.raw = (content) => say(KIND.raw, content, '');
/** @type {Api['blank']} */
exports.blank = () => say(KIND.blank, '', '');
/** @type {Api['empty']} */
exports.empty = () => say(KIND.blank, '', '');
/** @type {Api['header']} */
exports.header = (text) => say(KIND.header, text, '');
/** @type {Api['subheader']} */
exports.subheader = (text) => say(KIND.subheader, text, '');
/** @type {Api['keyValue']} */
exports.keyValue = (key, value) => say(KIND.keyValue, value, labelOf(key));
/** @type {Api['detail']} */
exports.detail = (text) => say(KIND.detail, text, '');

exports.setCommandContext = setCommandContext;
/** @type {Api['pushCommandContext']} */
exports.pushCommandContext = (name) => logs.pushCommand(dropInBook().log, labelOf(name));
/** @type {Api['popCommandContext']} */
exports.popCommandContext = () => logs.popCommand(dropInBook().log);
/** @type {Api['getCurrentCommand']} */
exports.getCurrentCommand = () => logs.currentCommand(dropInBook().log);
/** @type {Api['getCapturedOutput']} */
exports.getCapturedOutput = () => grouped();
/** @type {Api['getCommandOutput']} */
exports.getCommandOutput = (name) => grouped(labelOf(name));
/** @type {Api['resetCommandOutput']} */
exports.resetCommandOutput = (name) => logs.forgetCommand(dropInBook().log, labelOf(name));

exports.toSimpleFormat = toSimpleFormat;
exports.toMarkdown = toMarkdown;
exports.transformOutput = transformOutput;
/** @type {Api['formatSuccessMsg']} */
exports.formatSuccessMsg = (message) => styled(KIND.success, message, '');
/** @type {Api['formatErrorMsg']} */
exports.formatErrorMsg = (message) => styled(KIND.error, message, '');
/** @type {Api['formatWarningMsg']} */
exports.formatWarningMsg = (message) => styled(KIND.warning, message, '');
/** @type {Api['formatInfoMsg']} */
exports.formatInfoMsg = (message) => styled(KIND.info, message, '');
/** @type {Api['formatDebugMsg']} */
exports.formatDebugMsg = (message) => styled(KIND.debug, message, '');
/** @type {Api['formatSectionMsg']} */
exports.formatSectionMsg = (title, content) => styled(KIND.section, content, labelOf(title));
/** @type {Api['standardize']} */
exports.standardize = (text) => native.standardize(labelOf(text));
