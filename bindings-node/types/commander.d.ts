import type { Command } from 'commander';
import type { Format, FormatOptions } from './format';
import type { Help } from './help';

/** Prints a command's results and errors as its flags ask. */
export interface Output {
  /** The format that the flags or the environment chose. */
  readonly format: Format;
  /** Whether `--quiet` was given. */
  readonly quiet: boolean;
  /** Whether `--no-color` was given. */
  readonly noColor: boolean;
  /** Prints a value. */
  print(data: unknown, options?: FormatOptions): void;
  /** Prints headers and rows. */
  printTable(
    headers: readonly unknown[],
    rows: readonly (readonly unknown[])[],
    options?: FormatOptions,
  ): void;
  /** Prints anything that was thrown: to stderr for a table, and otherwise to stdout. */
  printError(error: unknown): void;
  /** Prints an error, and sets the exit code to 1. */
  fail(error: unknown): void;
}

/**
 * Adds `-o`, `--json`, `--quiet`, `--no-color` and `--help-json`, where they are free, to a program
 * and the subcommands that it has now. `env` names the variable that sets the format.
 */
export function addFlags<C extends Command>(program: C, options?: { env?: string }): C;

/** The printer that the parsed flags chose, given the program or any of its subcommands. */
export function output(command: Command): Output;

/** The help model of a command and all of its subcommands, without what is hidden. */
export function describe(command: Command): Help;
