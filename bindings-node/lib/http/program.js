// Runs the commands of a commander program inside a server.
'use strict';

const { AsyncLocalStorage, createHook } = require('node:async_hooks');
const { describe } = require('../commander');
const { call } = require('../errors');
const { nativeOf } = require('../help');
const { native } = require('../mcp/addon');

/** @import { Command } from 'commander' */
/**
 * One run of a command line, which may outlast its turn and so has state of its own.
 * @typedef {object} Run
 * @property {(code: unknown) => void} end Ends the call, as an exit with this code would.
 * @property {Map<Command, Record<string, unknown>>} fields
 * @property {typeof process.exitCode} [exitCode]
 */

/** @type {AsyncLocalStorage<Run>} */
const current = new AsyncLocalStorage();

/** A CLI is seldom written to run twice at once, so commands take turns. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @type {(command: Command) => any[]} */
const tree = (command) => [command, ...command.commands.flatMap(tree)];

/**
 * @param {Command} program
 * @param {number} turnMs
 * @returns {import('./api').Toolset}
 */
function ofProgram(program, turnMs) {
  const help = describe(program);
  return {
    list: () => help.tools(),
    async execute(tool, args, _, signal) {
      const argv = call(() => nativeOf(help).argv(tool, args));
      const earlier = queue;
      /** @type {(_?: unknown) => void} */
      let pass = () => {};
      queue = new Promise((resolve) => (pass = resolve));
      await earlier;
      const timer = setTimeout(pass, turnMs).unref();
      signal.addEventListener('abort', pass);
      try {
        signal.throwIfAborted();
        await parse(program, argv);
      } finally {
        clearTimeout(timer);
        pass();
      }
    },
  };
}

/** Where commander keeps what it has read from a command line, and what it calls in place of an exit. */
const FIELDS = ['args', 'rawArgs', 'processedArgs', '_optionValues', '_optionValueSources', '_exitCallback'];

/** Gives `run` its own copy of those fields of a command. @type {(command: any, run: Run) => void} */
function isolate(command, run) {
  const values = { _optionValues: { ...command._optionValues }, _optionValueSources: { ...command._optionValueSources } };
  run.fields.set(command, { args: [], rawArgs: [], processedArgs: [], ...values });
  for (const name of FIELDS.filter((name) => !Object.getOwnPropertyDescriptor(command, name)?.get)) {
    const outside = { [name]: command[name] };
    const holder = () => current.getStore()?.fields.get(command) ?? outside;
    Object.defineProperty(command, name, {
      enumerable: true,
      get: () => holder()[name],
      set(value) {
        holder()[name] = value;
      },
    });
  }
  current.run(run, () => command.exitOverride());
}

/** Stands for all code outside a run. @type {Pick<Run, 'exitCode'>} */
const host = {};
let owner = host;
/** @type {(typeof host)[]} */
const owners = [];

/** `process.exitCode` takes no accessor, so its value is swapped whenever other code runs. @param {typeof host} next */
function lendExitCode(next) {
  if (next === owner) return;
  owner.exitCode = process.exitCode;
  process.exitCode = (owner = next).exitCode;
}

/** It stays on, as the hook of `process.exit` does. */
const exitCodes = createHook({
  before() {
    owners.push(owner);
    lendExitCode(current.getStore() ?? host);
  },
  after: () => lendExitCode(owners.pop() ?? host),
});

/** Unwinds a command that has called `process.exit`. */
const EXITED = new Error('process.exit');
/** @type {unknown} */
let hookedExit;

/** Makes `process.exit` end only the call that it is made in. It stays, since a command's work may outlast its call. */
function hookExit() {
  const { exit } = process;
  if (exit === hookedExit) return;
  hookedExit = process.exit = (code) => {
    const run = current.getStore();
    if (!run) return exit.call(process, code);
    run.end(code ?? process.exitCode);
    excuseExit();
    throw EXITED;
  };
}

/** An exit from a callback has nobody to catch it, so for this turn of the event loop it is no crash. */
function excuseExit() {
  if (process.hasUncaughtExceptionCaptureCallback()) return;
  const stop = () => process.setUncaughtExceptionCaptureCallback(null);
  const turn = setImmediate(stop);
  process.setUncaughtExceptionCaptureCallback((error) => {
    if (error === EXITED) return;
    clearImmediate(turn);
    stop();
    process.nextTick(() => {
      throw error;
    });
  });
}

/** Runs one command line. @type {(program: Command, argv: string[]) => Promise<void>} */
async function parse(program, argv) {
  hookExit();
  exitCodes.enable();
  try {
    const code = await new Promise((resolve, reject) => {
      /** @type {Run} */
      const run = { end: resolve, fields: new Map() };
      tree(program).forEach((command) => isolate(command, run));
      lendExitCode(run);
      current.run(run, () => program.parseAsync(argv, { from: 'user' })).then(() => resolve(run.exitCode), reject);
      lendExitCode(host);
    });
    if (Number(code ?? 0) !== 0) call(() => native.failExit(Number(code)));
  } catch (/** @type {any} */ error) {
    if (!String(error?.code).startsWith('commander.')) throw error;
    if (error.exitCode) call(() => native.failCommand(error.message, error.code !== 'commander.error'));
  }
}

module.exports = { ofProgram };
