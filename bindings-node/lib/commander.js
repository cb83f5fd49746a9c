'use strict';
// Gives a commander program the standard flags and `--help-json`.

const { Help } = require('./help');
const { checkOptions } = require('./options');
const { Output } = require('./output');

/** @type {{ standardFlags(taken: string): string }} */
const native = require('./native');

/** @import { Argument, Command, Option } from 'commander' */
/** @typedef {import('../types').HelpParameter & { role: string }} Flag */

/** The core's definition of each option that was added. @type {WeakMap<Option, Flag>} */
const standard = new WeakMap();
/**
 * What each program's latest command line gave, by role.
 * @type {WeakMap<Command, Record<string, any>>}
 */
const given = new WeakMap();
/** @type {WeakSet<Command>} */
const watched = new WeakSet();

/**
 * Adds the flags that are still free to `program` and its subcommands. Call it when they exist.
 * @template {Command} C
 * @param {C} program
 * @param {{ env?: string }} [options] `env` names the variable that sets the format.
 */
function addFlags(program, options) {
  checkOptions(options, ['env']);
  const env = options?.env;
  if (watched.has(program)) return program;
  // Every command's flags are chosen before any is added, so that only the host's count as taken.
  const chosen = tree(program).map((command) => ({ command, flags: freeFlags(command) }));
  for (const { command, flags } of chosen) flags.forEach((flag) => add(command, flag));
  given.set(root(program), { env });
  watch(program, () => given.set(root(program), { env }));
  chosen.forEach(({ command }) => watch(command));
  // An unknown format must stop the command before it does its work.
  program.hook('preAction', (_, command) => {
    try {
      void output(command).format;
    } catch (error) {
      output(command).printError(error);
      exit(command, 2, 'outcap.invalidOutputFormat');
    }
  });
  return program;
}

/**
 * The printer that the parsed flags chose.
 * @param {Command} command The program or any of its subcommands.
 */
function output(command) {
  return new Output(given.get(root(command)) ?? {});
}

/**
 * The help model of `command` and all of its subcommands, without what is hidden.
 * @param {Command} command
 */
function describe(command) {
  return new Help(model(command));
}

/** @type {(command: Command) => Command} */
const root = (command) => (command.parent ? root(command.parent) : command);
/** @type {(command: Command) => Command[]} */
const tree = (command) => [command, ...command.commands.flatMap(tree)];
/** @type {(command: Command | null) => Command[]} */
const above = (command) => (command?.parent ? [command.parent, ...above(command.parent)] : []);

/**
 * commander reads options on both sides of a subcommand, so those above and below count too.
 * @param {Command} command
 * @returns {Flag[]}
 */
function freeFlags(command) {
  const options = [...above(command), ...tree(command)].flatMap((it) => it.options);
  const taken = options.flatMap((option) => [option.short ?? '', option.long ?? '']);
  return JSON.parse(native.standardFlags(JSON.stringify(taken)));
}

/** @type {(command: Command, flag: Flag) => void} */
function add(command, flag) {
  const names = `${flag.shorthand ? `-${flag.shorthand}, ` : ''}--${flag.name}`;
  const option = command.createOption(flag.choices ? `${names} <format>` : names, flag.description);
  // Shown in the help only: the core checks the name, in any letter case.
  option.argChoices = flag.choices;
  standard.set(option, flag);
  command.addOption(option);
  /** @type {any} */ (command).on(`option:${option.name()}`, (value = true) => {
    Object.assign(given.get(root(command)) ?? {}, { [flag.role]: value });
  });
}

/**
 * Answers `--help-json` once the last subcommand is known, ahead of the checks for required values.
 * @param {Command} command
 * @param {() => void} [starting]
 */
function watch(command, starting) {
  if (watched.has(command)) return;
  watched.add(command);
  const { parseOptions } = command;
  command.parseOptions = (argv) => {
    starting?.();
    const parsed = parseOptions.call(command, argv);
    const state = given.get(root(command)) ?? {};
    // Operands that a command above has found are not parsed again.
    const [word, ...operands] = [...(state.operands ?? []), ...parsed.operands];
    state.operands = operands;
    const next = command.commands.find((it) => it.name() === word || it.aliases().includes(word));
    if (next) watch(next);
    if (!state.help_json || (next && !isExecutable(next))) return parsed;
    command.configureOutput().writeOut?.(String(describe(next ?? command)));
    return exit(command, 0, 'commander.helpDisplayed');
  };
}

/**
 * Exits as commander does, through `exitOverride`.
 * @type {(command: any, status: number, code: string) => never}
 */
const exit = (command, status, code) =>
  /** @type {never} */ (command._exit(status, code, `(${code})`));
/** Whether the subcommand is another program. @type {(command: any) => boolean} */
const isExecutable = (command) => Boolean(command._executableHandler);

/** @type {(command: Command) => object} */
function model(command) {
  const help = command.createHelp();
  let examples = '';
  const context = {
    error: false,
    command,
    write: (/** @type {string} */ text) => (examples += text),
  };
  /** @type {any} */ (command).emit('afterHelp', context);
  return {
    name: command.name(),
    description: command.description() || command.summary(),
    usage: help.commandUsage(command),
    examples,
    subcommands: help
      .visibleCommands(command)
      .filter((it) => command.commands.includes(it))
      .map(model),
    flags: command.options
      .filter((option) => !option.hidden)
      .map((it) => standard.get(it) ?? flag(it)),
    arguments: command.registeredArguments.map((argument) => ({
      ...parameter(argument),
      required: argument.required,
      variadic: argument.variadic,
    })),
    // commander does not pass on the `--` that would protect a value with a dash.
    reserved_prefixes: isExecutable(command) ? '-' : '',
  };
}

/** @param {Argument | Option} it */
function parameter(it) {
  /** @type {unknown} */
  const parse = it.parseArg;
  const numeric = typeof it.defaultValue === 'number' || parse === parseFloat || parse === Number;
  return {
    name: it.name(),
    type: parse === parseInt ? 'integer' : numeric ? 'number' : 'string',
    description: it.description,
    default: it.defaultValue,
    choices: it.argChoices,
  };
}

/** @param {Option} option */
function flag(option) {
  const common = parameter(option);
  const takesValue = option.required || option.optional;
  return {
    ...common,
    type: takesValue ? common.type : option.parseArg ? 'count' : 'boolean',
    shorthand: option.short?.length === 2 ? option.short[1] : '',
    switch: option.long ? '' : option.short,
    required: option.mandatory && option.defaultValue === undefined,
    repeatable: option.variadic || Array.isArray(option.defaultValue),
  };
}

module.exports = { addFlags, describe, output };
