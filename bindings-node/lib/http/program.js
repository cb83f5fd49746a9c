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

/** Runs one command line, and leaves the program and the process as they were. @type {(program: Command, argv: string[]) => Promise<void>} */
async function parse(program, argv) {
  const saved = tree(program).map((command) => {
    const { _exitCallback, _optionValues, _optionValueSources } = command;
    Object.assign(command.exitOverride(), { _optionValues: { ..._optionValues }, _optionValueSources: { ..._optionValueSources } });
    return () => Object.assign(command, { _exitCallback, _optionValues, _optionValueSources });
  });
  const { exit, exitCode } = process;
  const exited = new Error('process.exit');
  process.exitCode = undefined;
  process.exit = (code) => {
    const end = current.getStore();
    if (!end) return exit.call(process, code);
    end(code ?? process.exitCode);
    throw exited;
  };
  /** @type {unknown} */
  let code;
  try {
    await current.run((given) => (code ??= given ?? 0), () => program.parseAsync(argv, { from: 'user' }));
    code ??= process.exitCode;
  } catch (/** @type {any} */ error) {
    const isParser = String(error?.code).startsWith('commander.');
    if (isParser && error.exitCode) call(() => native.failCommand(error.message, error.code !== 'commander.error'));
    if (!isParser && error !== exited) throw error;
  } finally {
    Object.assign(process, { exit, exitCode });
    saved.forEach((restore) => restore());
  }
  if (Number(code ?? 0) !== 0) call(() => native.failCommand(`Exit code ${code}`, false));
}

module.exports = { ofProgram };
