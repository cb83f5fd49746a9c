'use strict';

const { format, formatError, formatTable, resolveFormat } = require('./format');

/** @typedef {import('../types').FormatOptions} FormatOptions */
/** @type {{ errorsToStderr(format?: string): boolean }} */
const native = require('./native');

/** Prints a command's results and errors as its flags ask. */
class Output {
  #flags;
  #options;

  /** @param {Record<string, any>} given The flags' values by role, and `env`. */
  constructor({ json, output, env, quiet = false, no_color: noColor = false }) {
    this.#flags = { json, output, env };
    this.#options = { quiet, noColor };
    this.quiet = quiet;
    this.noColor = noColor;
  }

  get format() {
    return resolveFormat(this.#flags);
  }

  /** @type {(data: unknown, options?: FormatOptions) => void} */
  print(data, options) {
    write('log', format(data, this.format, { ...this.#options, ...options }));
  }

  /** @type {(headers: unknown[], rows: unknown[][], options?: FormatOptions) => void} */
  printTable(headers, rows, options) {
    write('log', formatTable(headers, rows, this.format, { ...this.#options, ...options }));
  }

  /** @param {unknown} error */
  printError(error) {
    let name;
    try {
      name = this.format;
    } catch {
      // The format is what is wrong, so the default one must say so.
    }
    write(native.errorsToStderr(name) ? 'error' : 'log', formatError(error, name, this.#options));
  }

  /** @param {unknown} error */
  fail(error) {
    this.printError(error);
    process.exitCode = 1;
  }
}

/**
 * Prints through the console, which outlives a closed pipe and adds the last newline itself.
 * @type {(method: 'log' | 'error', text: string) => void}
 */
function write(method, text) {
  if (text) console[method](text.slice(0, -1));
}

module.exports = { Output };
