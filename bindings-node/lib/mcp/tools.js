'use strict';

const { call, raise } = require('../errors');
const { optionsJson, toJson } = require('../values');
const { native } = require('./addon');

/** @import { Capture } from '../../types' */

/**
 * What the core needs of a capture for one call. Only this thread may read it.
 * @param {Capture | undefined} capture
 * @param {any} [args] The call's arguments, which may name a section.
 */
function snapshot(capture, args) {
  if (!capture) return undefined;
  const sections = capture.sections();
  const cursor = Number.isSafeInteger(args?.cursor) && args.cursor > 0 ? args.cursor : undefined;
  const isNamed = sections.some(({ title }) => title === args?.section);
  return toJson({ sections, page: isNamed ? capture.readSection(args.section, { cursor }) : null });
}

/** The five tools, for any server to mount. See types/mcp.d.ts. */
class Tools {
  #native;
  #sections;

  /** @param {import('../../types/mcp').WrapOptions} [options] */
  constructor({ sections, ...options } = {}) {
    this.#native = call(() => new native.Tools(optionsJson(options)));
    this.#sections = sections;
  }

  definitions() {
    return JSON.parse(call(() => this.#native.definitions(snapshot(this.#sections))));
  }

  /** @param {string} name @param {object} [args] */
  async call(name, args) {
    const result = call(() => this.#native.call(name, toJson(args ?? {}), snapshot(this.#sections, args)));
    return JSON.parse(await result.catch(raise));
  }
}

module.exports = { Tools, snapshot };
