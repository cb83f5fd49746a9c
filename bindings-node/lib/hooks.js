// Takes what JavaScript prints to the capture of the task that printed it. The hooks are in place
// only while a capture runs.
'use strict';

const { AsyncLocalStorage } = require('node:async_hooks');
const { format, types } = require('node:util');

const { isNativeError, isUint8Array } = types;

/** Text is passed to the addon once this much has gathered, since each call has a cost. */
const BATCH = 16 << 10;
const STREAMS = /** @type {const} */ (['stdout', 'stderr']);

/** @type {AsyncLocalStorage<Scope | undefined>} */
const current = new AsyncLocalStorage();
/** @typedef {{ owner: any, name: string, hook: Function, before?: PropertyDescriptor, users: number }} Patch */
/** @type {WeakMap<Function, Patch>} */
const patches = new WeakMap();
let running = 0;
let stdoutIsDiverted = false;
/** @type {any} */
let plainConsole;

/** The capture that the calling task prints to. */
function active() {
  let scope = running > 0 ? current.getStore() : undefined;
  while (scope && !scope.prints && !scope.begin()) scope = scope.parent;
  return scope;
}

/** @type {(index: number, bytes: Uint8Array | null) => void} Writes past every capture. */
function show(index, bytes) {
  if (bytes?.length) current.run(undefined, () => process[STREAMS[index]].write(bytes));
}

/** One running capture. */
class Scope {
  /** @type {import('./prints').Prints | undefined} */
  prints;
  batches = 0;
  pending = ['', ''];
  hasGroups = false;

  /**
   * @param {(parent?: import('./prints').Prints) => import('./prints').Prints} start
   * @param {boolean} [isLazy] Starts only at the first print. The caller has called `holdHooks`.
   */
  constructor(start, isLazy) {
    // Node makes its streams on first use, which must come before their descriptors move.
    this.held = isLazy ? [] : holdHooks();
    /** @type {Scope | undefined} */
    this.parent = active();
    /** @type {typeof start | undefined} */
    this.start = start;
    try {
      if (!isLazy) this.begin();
    } catch (error) {
      this.held.forEach(release);
      throw error;
    }
    running++;
  }

  /** Starts the capture, unless it has started or ended. */
  begin() {
    if (!this.start) return false;
    this.prints = this.start(this.parent?.prints);
    this.start = undefined;
    this.batches = this.prints.mayBatch();
    this.parent?.flush();
    return true;
  }

  /** @type {<T>(work: () => T) => T} */
  run(work) {
    return current.run(this, work);
  }

  /** @type {(index: number, chunk: string | Uint8Array) => void} */
  write(index, chunk) {
    if (this.batches & (1 << index) && typeof chunk === 'string' && chunk.length < BATCH) {
      if ((this.pending[index] += chunk).length >= BATCH) this.flush();
    } else {
      this.flush();
      show(index, this.prints?.write(index, chunk) ?? null);
    }
  }

  /** Passes on the gathered text, here and in the captures around, which an echo may reach. */
  flush() {
    this.parent?.flush();
    for (let index = 0; index < 2; index++) {
      if (this.pending[index]) this.prints?.write(index, this.pending[index]);
      this.pending[index] = '';
    }
  }

  /** Ends the capture, if it has not ended. */
  end() {
    if (!this.prints && !this.start) return;
    this.flush();
    const unshown = this.prints?.finish();
    this.prints = this.start = undefined;
    unshown?.forEach((bytes, index) => show(index, bytes));
    this.held.forEach(release);
    // While it is enabled, it slows every promise in the process.
    if (--running === 0) current.disable();
  }
}

/** @type {(owner: any, name: string, make: (original: Function, name: string) => Function) => Patch} */
function hold(owner, name, make) {
  let patch = patches.get(owner[name]);
  if (!patch || patch.owner !== owner || patch.name !== name) {
    const hook = make(owner[name], name);
    patch = { owner, name, hook, before: Object.getOwnPropertyDescriptor(owner, name), users: 0 };
    patches.set((owner[name] = hook), patch);
  }
  patch.users++;
  return patch;
}

/** @param {Patch} patch */
function release(patch) {
  // A hook that someone else has covered stays, and passes writes on.
  if (--patch.users > 0 || patch.owner[patch.name] !== patch.hook) return;
  if (patch.before) Object.defineProperty(patch.owner, patch.name, patch.before);
  else delete patch.owner[patch.name];
}

function holdHooks() {
  const held = [
    hold(process.stdout, 'write', hookStdout),
    hold(process.stderr, 'write', hookStderr),
    hold(process, 'emitWarning', hookWarnings),
  ];
  // A test runner puts in a console of its own, which does not write to the streams.
  const nodeConsole = require('node:console');
  if (globalThis.console !== nodeConsole) {
    plainConsole ??= new nodeConsole.Console(process.stdout, process.stderr);
    for (const name of Object.keys(plainConsole)) {
      if (name in globalThis.console) held.push(hold(globalThis.console, name, hookConsole));
    }
  } else if (patches.has(nodeConsole.log) || isBuiltIn(nodeConsole.log)) {
    held.push(hold(nodeConsole, 'log', hookLog));
    held.push(hold(nodeConsole, 'group', hookGroup), hold(nodeConsole, 'groupCollapsed', hookGroup));
  }
  return held;
}

/** @param {Function} log */
function isBuiltIn(log) {
  return log.name === 'log' && String(log).endsWith('{ [native code] }');
}

/** @type {{ callback: Function, count: number } | undefined} */
let due;

/**
 * Calls a write's callback soon. The console gives the same one each time, and a tick for each
 * would hold memory until the loop that prints has ended.
 * @param {Function} callback
 */
function acknowledge(callback) {
  if (due?.callback === callback) {
    due.count++;
    return;
  }
  const calls = (due = { callback, count: 1 });
  // A test's fake timers would hold back `process.nextTick`.
  Promise.resolve().then(() => {
    if (due === calls) due = undefined;
    while (calls.count-- > 0) callback(null);
  });
}

/** @type {(index: number) => (original: Function) => Function} */
const hookStream = (index) => (original) =>
  /** @type {(this: unknown, chunk: any, encoding?: any, callback?: any) => boolean} */
  function write(chunk, encoding, callback) {
    const scope = active();
    const isText = typeof chunk === 'string';
    if (scope && (isText || isUint8Array(chunk))) {
      const isEncoded = isText && typeof encoding === 'string' && encoding !== 'utf8';
      scope.write(index, isEncoded ? Buffer.from(chunk, /** @type {any} */ (encoding)) : chunk);
      const done = typeof encoding === 'function' ? encoding : callback;
      if (typeof done === 'function') acknowledge(done);
    } else if (index === 0 && stdoutIsDiverted) {
      // Its result is not passed on, since stdout would never say 'drain'.
      process.stderr.write(chunk, encoding, callback);
    } else {
      return original.call(this, chunk, encoding, callback);
    }
    return true;
  };
const [hookStdout, hookStderr] = [hookStream(0), hookStream(1)];

/** @type {(original: Function) => Function} */
const hookWarnings = (original) =>
  /** @type {(this: unknown, warning: any, ...rest: any[]) => void} */
  function emitWarning(warning, ...rest) {
    const prints = active()?.prints;
    const given = typeof rest[0] === 'object' ? rest[0] : { type: rest[0] };
    const isError = warning instanceof Error || isNativeError(warning);
    const type = isError ? warning.name : (typeof given?.type === 'string' && given.type) || 'Warning';
    const isOverruled = type === 'DeprecationWarning' && (process.noDeprecation || process.throwDeprecation);
    if (!prints?.takesWarnings() || isOverruled || (!isError && typeof warning !== 'string')) {
      return original.call(this, warning, ...rest);
    }
    const detail = isError ? /** @type {any} */ (warning).detail : given?.detail;
    const message = `${isError ? warning.message : warning}${detail ? `\n${detail}` : ''}`;
    show(1, prints.warn(String(type), message));
  };

/** @type {(original: Function, name: string) => Function} */
const hookConsole = (original, name) =>
  /** @type {(this: unknown, ...values: unknown[]) => unknown} */
  function (...values) {
    return active() ? plainConsole[name](...values) : original.apply(this, values);
  };

/**
 * Most of the time of `console.log` goes into guarding a stream that a capture does not use.
 * @type {(original: Function) => Function}
 */
const hookLog = (original) =>
  /** @type {(this: unknown, ...values: unknown[]) => void} */
  function log(...values) {
    const scope = active();
    if (scope && scope.batches & 1 && !scope.hasGroups && patches.has(process.stdout.write)) {
      scope.write(0, `${format(...values)}\n`);
    } else {
      original.apply(this, values);
    }
  };

/** @type {(original: Function) => Function} Only the console knows how far a group indents. */
const hookGroup = (original) =>
  /** @type {(this: unknown, ...values: unknown[]) => void} */
  function group(...values) {
    const scope = active();
    if (scope) scope.hasGroups = true;
    original.apply(this, values);
  };

/** Sends what `process.stdout` is given outside a capture to `process.stderr`, for good. */
function divertStdout() {
  hold(process.stdout, 'write', hookStdout);
  stdoutIsDiverted = true;
}

/** A promise of the moment when the streams have written all that they hold, if they hold any. */
function drained() {
  const busy = STREAMS.map((name) => process[name]).filter((stream) => stream.writableLength > 0);
  if (busy.length === 0) return undefined;
  const waits = () => busy.map((stream) => new Promise((resolve) => stream.write('', resolve)));
  return Promise.all(running > 0 ? current.run(undefined, waits) : waits());
}

module.exports = { Scope, divertStdout, drained, holdHooks };
