'use strict';

const { call } = require('./errors');
const { toJson } = require('./values');

/**
 * @type {{
 *   Help: new (json: string) => {
 *     json(): string,
 *     tools(): string,
 *     argv(tool: string, args: string): string[],
 *   },
 * }}
 */
const native = require('./native');

/** The addon's handle of a model. @type {(help: Help) => InstanceType<typeof native.Help>} */
let nativeOf;

/** A checked description of a command. */
class Help {
  #native;

  static {
    nativeOf = (help) => help.#native;
  }

  /** @param {object} model */
  constructor(model) {
    this.#native = call(() => new native.Help(toJson(model)));
  }

  toString() {
    return this.#native.json();
  }

  toJSON() {
    return JSON.parse(this.#native.json());
  }

  tools() {
    return JSON.parse(this.#native.tools());
  }

  /**
   * @param {string} tool
   * @param {object} [args]
   */
  argv(tool, args) {
    return call(() => this.#native.argv(tool, toJson(args ?? {})));
  }
}

module.exports = { Help, nativeOf };
