// Runs the commands of a commander program inside a server.
'use strict';

const { AsyncLocalStorage } = require('node:async_hooks');
const { describe } = require('../commander');
const { call } = require('../errors');
const { nativeOf } = require('../help');
const { native } = require('../mcp/addon');

/** @import { Command } from 'commander' */

/** Ends the call in progress, as an exit with this code would. @type {AsyncLocalStorage<(code: unknown) => void>} */
const current = new AsyncLocalStorage();

/** commander keeps a command line's values on the program, and `process.exit` is one for all. */
let queue = Promise.resolve();

/** @type {(command: Command) => any[]} */
const tree = (command) => [command, ...command.commands.flatMap(tree)];

/**
 * @param {Command} program
 * @returns {import('./api').Toolset}
 */
function ofProgram(program) {
  const help = describe(program);
  return {
    list: () => help.tools(),
    execute(tool, args) {
      const argv = call(() => nativeOf(help).argv(tool, args));
      const done = queue.then(() => parse(program, argv));
      queue = done.catch(() => {});
      return done;
    },
  };
}

/** Unwinds a command that has called `process.exit`. */
const EXITED = new Error('process.exit');
/** @type {unknown} */
let hookedExit;

/** Makes `process.exit` end only the call that it is made in. It stays, since a command's work may outlast its call. */
function hookExit() {
  const { exit } = process;
  if (exit === hookedExit) return;
  hookedExit = process.exit = (code) => {
    const end = current.getStore();
    if (!end) return exit.call(process, code);
    end(code ?? process.exitCode);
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

/** Runs one command line, and leaves the program and the exit code as they were. @type {(program: Command, argv: string[]) => Promise<void>} */
async function parse(program, argv) {
  const saved = tree(program).map((command) => {
    const { _exitCallback, _optionValues, _optionValueSources } = command;
    Object.assign(command.exitOverride(), { _optionValues: { ..._optionValues }, _optionValueSources: { ..._optionValueSources } });
    return () => Object.assign(command, { _exitCallback, _optionValues, _optionValueSources });
  });
  const { exitCode } = process;
  process.exitCode = undefined;
  hookExit();
  /** @type {unknown} */
  let code;
  try {
    await new Promise((resolve, reject) => {
      const end = (/** @type {unknown} */ given) => resolve((code ??= given ?? 0));
      current.run(end, () => program.parseAsync(argv, { from: 'user' })).then(resolve, reject);
    });
    code ??= process.exitCode;
  } catch (/** @type {any} */ error) {
    const isParser = String(error?.code).startsWith('commander.');
    if (isParser && error.exitCode) call(() => native.failCommand(error.message, error.code !== 'commander.error'));
    if (!isParser) throw error;
  } finally {
    process.exitCode = exitCode;
    saved.forEach((restore) => restore());
  }
  if (Number(code ?? 0) !== 0) call(() => native.failCommand(`Exit code ${code}`, false));
}

module.exports = { ofProgram };
