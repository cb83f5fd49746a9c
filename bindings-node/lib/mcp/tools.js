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

/**
 * Runs a call to its end, and gives its result as JSON. It throws if the call is refused.
 * @param {() => import('./addon').Call} prepare
 * @param {AbortSignal} [signal]
 * @param {(progress: object) => void} [report]
 */
async function runCall(prepare, signal, report) {
  signal?.throwIfAborted();
  const running = call(prepare);
  const timer = report && setInterval(() => report(running.progress()), native.progressInterval());
  const close = () => {
    clearInterval(timer);
    running.close();
  };
  signal?.addEventListener('abort', close);
  try {
    return await running.run();
  } catch (error) {
    return raise(error);
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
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

  /** @param {string} name @param {object} [args] @param {{ signal?: AbortSignal }} [options] */
  async call(name, args, options) {
    const prepare = () => this.#native.prepare(name, toJson(args ?? {}), snapshot(this.#sections, args));
    return JSON.parse(await runCall(prepare, options?.signal));
  }
}

module.exports = { Tools, runCall, snapshot };
