'use strict';

// Turns any value into JSON text, with the spellings of core/src/value.rs.
//
// Nothing beats JSON.stringify, but it drops or mangles NaN, Map, Error and more. So one walk looks
// for such values first. It writes only the containers that hold one, and leaves the rest to V8.

const native = require('./native');

/** @type {Record<'circular' | 'tooDeep' | 'errorsKey' | 'causeKey', string> & { errorKeys: string[], maxDepth: number }} */
const { circular, tooDeep, errorKeys, errorsKey, causeKey, maxDepth } = native.spellings();
const { stringify } = JSON;
const { getPrototypeOf } = Object;
const OBJECT = Object.prototype;

/** Matches an escaped backslash, to step over it, or an escaped half of a surrogate pair. */
const HALF_PAIR = /\\(?:\\|ud[89a-f][0-9a-f]{2})/g;

/** @param {number} number */
function isPlainNumber(number) {
  return number === 0 ? 1 / number > 0 : number - number === 0;
}

/**
 * Whether `value` is only what JSON has, as most are. That takes less to find out than a `Walk`.
 * @param {any} value
 * @param {number} depth
 * @param {object | undefined} mark The ancestor at the last depth that was a power of two. Any cycle
 *   soon comes back to it.
 * @returns {boolean}
 */
function isPlain(value, depth, mark) {
  if (typeof value === 'string') return true;
  if (typeof value === 'number') return isPlainNumber(value);
  if (typeof value !== 'object') return typeof value === 'boolean' || value === undefined;
  if (value === null) return true;
  if (value === mark || depth >= maxDepth || typeof value.toJSON === 'function') return false;
  if ((depth & (depth - 1)) === 0) mark = value;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) if (!isPlain(value[i], depth + 1, mark)) return false;
    return true;
  }
  if (getPrototypeOf(value) !== OBJECT) return false;
  for (const key in value) if (!isPlain(value[key], depth + 1, mark)) return false;
  return true;
}

class Walk {
  /** @type {object[]} */
  ancestors = [];
  /** How many cycles have been met. */
  cycles = 0;
  /**
   * The containers that hold a cycle. Each is written once, since a graph has too many paths.
   * @type {Set<object> | undefined}
   */
  cyclic;

  /** @param {number} limit The depth at which containers are cut off. */
  constructor(limit) {
    this.limit = limit;
  }

  /**
   * The JSON of `value`.
   * @param {unknown} value
   * @param {number} depth How many containers hold it.
   * @returns {string}
   */
  json(value, depth) {
    return this.special(value, depth) ?? stringify(value) ?? 'null';
  }

  /**
   * The JSON of `value`, or undefined if `JSON.stringify` gets it right.
   * @param {any} value
   * @param {number} depth
   * @returns {string | undefined}
   */
  special(value, depth) {
    if (typeof value === 'string') return undefined;
    if (typeof value === 'number') return isPlainNumber(value) ? undefined : native.floatJson(value);
    if (typeof value === 'object') return value === null ? undefined : this.enter(value, depth);
    if (typeof value === 'bigint') return String(value);
    if (typeof value === 'function') return stringify(native.functionText(String(value.name)));
    return typeof value === 'symbol' ? stringify(String(value)) : undefined;
  }

  /**
   * @param {any} value
   * @param {number} depth
   * @returns {string | undefined}
   */
  enter(value, depth) {
    const { ancestors, cycles } = this;
    let isCycle = cycles > 0 && this.cyclic?.has(value);
    for (let i = 0; i < ancestors.length; i++) isCycle ||= ancestors[i] === value;
    if (isCycle) {
      this.cycles++;
      return stringify(circular);
    }
    // A chain of toJSON calls makes ancestors without making depth.
    if (depth >= this.limit || ancestors.length > 4 * this.limit) return stringify(tooDeep);
    ancestors.push(value);
    let json;
    try {
      if (typeof value.toJSON === 'function') json = this.instance(value, depth);
      else if (Array.isArray(value)) json = this.array(value, depth + 1);
      else if (getPrototypeOf(value) === OBJECT) json = this.object(value, depth + 1);
      else json = this.instance(value, depth);
    } catch (error) {
      json = unreadable(error);
    }
    ancestors.pop();
    if (this.cycles > cycles) (this.cyclic ??= new Set()).add(value);
    return json;
  }

  /**
   * @param {unknown[]} array
   * @param {number} depth The depth of its items.
   */
  array(array, depth) {
    let json = '';
    let from = 0;
    for (let i = 0; i < array.length; i++) {
      const item = this.special(array[i], depth);
      if (item === undefined) continue;
      json += `${plainItems(array, from, i)},${item}`;
      from = i + 1;
    }
    if (from === 0) return undefined;
    return `[${(json + plainItems(array, from, array.length)).slice(1)}]`;
  }

  /**
   * @param {Record<string, unknown>} object
   * @param {number} depth The depth of its values.
   */
  object(object, depth) {
    /** @type {Map<string, string> | undefined} */
    let specials;
    for (const key in object) {
      let json;
      try {
        json = this.special(object[key], depth);
      } catch (error) {
        json = unreadable(error);
      }
      if (json !== undefined) (specials ??= new Map()).set(key, json);
    }
    if (specials === undefined) return undefined;
    const fields = [];
    for (const key of Object.keys(object)) {
      const json = specials.get(key) ?? stringify(object[key]);
      if (json !== undefined) fields.push(`${stringify(key)}:${json}`);
    }
    return `{${fields.join(',')}}`;
  }

  /**
   * @param {Iterable<[unknown, unknown]>} entries
   * @param {number} depth The depth of the values.
   */
  entries(entries, depth) {
    const fields = [];
    for (const [key, value] of entries) {
      const name = this.json(key, depth);
      fields.push(`${name[0] === '"' ? name : stringify(name)}:${this.json(value, depth)}`);
    }
    return `{${fields.join(',')}}`;
  }

  /**
   * An object of a class. Tags tell the built-in ones apart, because they also work on values from
   * another realm, as under Jest.
   * @param {any} value
   * @param {number} depth
   * @returns {string | undefined}
   */
  instance(value, depth) {
    const tag = OBJECT.toString.call(value).slice(8, -1);
    if (tag === 'Date') return Number.isNaN(value.getTime()) ? stringify(String(value)) : undefined;
    if (tag === 'Error' || value instanceof Error) return this.entries(fieldsOf(value), depth + 1);
    if (tag === 'ArrayBuffer' || tag === 'SharedArrayBuffer') {
      return native.bytesJson(new Uint8Array(value));
    }
    if (tag === 'Uint8Array' || tag === 'DataView') {
      return native.bytesJson(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    }
    if (typeof value.toJSON === 'function') {
      const plain = value.toJSON();
      return this.json(plain === value ? { ...value, toJSON: undefined } : plain, depth);
    }
    if (tag === 'Map' || tag === 'Headers') return this.entries(value, depth + 1);
    if (tag === 'Set' || ArrayBuffer.isView(value)) {
      return this.json(Array.from(/** @type {Iterable<unknown>} */ (value)), depth);
    }
    if (tag === 'Number' || tag === 'String' || tag === 'Boolean' || tag === 'BigInt') {
      return this.json(value.valueOf(), depth);
    }
    const isOpaque = tag !== 'Object' && Object.keys(value).length === 0;
    return isOpaque ? stringify(String(value)) : this.object(value, depth + 1);
  }
}

/**
 * Options are never respelt as text. A regular expression or a promise among the secrets would
 * mask nothing, so it stays an object, which the core refuses.
 */
class OptionsWalk extends Walk {
  /** @type {Walk['special']} */
  special(value, depth) {
    return typeof value === 'function' ? '{}' : super.special(value, depth);
  }

  /** @type {Walk['instance']} */
  instance(value, depth) {
    if (/Map]|Set]/.test(OBJECT.toString.call(value))) return super.instance(value, depth);
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    return this.entries(fields, depth + 1);
  }
}

/**
 * The items of `array` in a range, each after a comma.
 * @param {unknown[]} array
 * @param {number} from
 * @param {number} to
 */
function plainItems(array, from, to) {
  return from === to ? '' : `,${stringify(array.slice(from, to)).slice(1, -1)}`;
}

/**
 * The fields of an error. Its `toJSON`, if it has one, chooses which of its own properties show.
 * @param {any} error
 */
function fieldsOf(error) {
  const type = error.name === 'Error' ? error.constructor?.name || error.name : error.name;
  const values = [String(type), String(error.message), error.stack ?? null];
  /** @type {Map<string, unknown>} */
  const fields = new Map(errorKeys.map((key, index) => [key, values[index]]));
  const own = typeof error.toJSON === 'function' ? error.toJSON() : error;
  for (const [key, value] of Object.entries(typeof own === 'object' ? (own ?? {}) : {})) {
    if (value !== undefined && key !== 'name' && !fields.has(key)) fields.set(key, value);
  }
  if (error.errors !== undefined) fields.set(errorsKey, error.errors);
  if (error.cause !== undefined) fields.set(causeKey, error.cause);
  return fields;
}

/** @param {any} error What reading a value threw. */
function unreadable(error) {
  return stringify(native.unreadableText(typeof error?.message === 'string' ? error.message : ''));
}

/**
 * @param {unknown} value
 * @param {Walk} walk
 */
function convert(value, walk) {
  let json;
  try {
    if (isPlain(value, 0, undefined)) json = stringify(value);
  } catch {
    // The walk says which part cannot be read.
  }
  json ??= walk.json(value, 0);
  if (!json.includes('\\ud')) return json;
  return json.replace(HALF_PAIR, (escape) => (escape === '\\\\' ? escape : '\ufffd'));
}

/**
 * `value` as compact JSON. One that nests too deep stays too deep, for the core to refuse.
 * @param {unknown} value
 * @returns {string}
 */
function toJson(value) {
  return convert(value, new Walk(2 * maxDepth));
}

/**
 * `value` as compact JSON that the core accepts, whatever it is. This never throws.
 * @param {unknown} value
 * @returns {string}
 */
function toLoggedJson(value) {
  try {
    return convert(value, new Walk(maxDepth));
  } catch (error) {
    return unreadable(error);
  }
}

/**
 * Options as the addon takes them.
 * @param {object | null | undefined} options
 * @returns {string | undefined}
 */
function optionsJson(options) {
  return options == null ? undefined : convert(options, new OptionsWalk(maxDepth));
}

module.exports = { optionsJson, toJson, toLoggedJson };
