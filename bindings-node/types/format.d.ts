/** The name of a format. */
export type Format = 'table' | 'json' | 'yaml' | 'jsonl' | 'markdown';

/** A format's name in any letter case. The default is `table`. */
export type FormatName = Format | (string & {}) | null;

/** How a format lays out its text. */
export interface FormatOptions {
  /** The keys to show, in this order. By default all of them, in the order first seen. */
  columns?: readonly string[];
  /** Lay out as for a terminal this many columns wide. */
  width?: number;
  /** Lay out as off a terminal: no rules, and nothing cut. */
  condensed?: boolean;
  /** Draw rules and mark cuts with Unicode characters. On by default. */
  unicode?: boolean;
  /** Indent JSON. On by default. */
  pretty?: boolean;
  /** Print without colour. */
  noColor?: boolean;
  /** Print only the data, without headers or advice. */
  quiet?: boolean;
}

/** Any value in a format. */
export function format(data: unknown, format?: FormatName, options?: FormatOptions): string;

/** Headers and rows as a table, or in another format as a list of objects. */
export function formatTable(
  headers: readonly unknown[],
  rows: readonly (readonly unknown[])[],
  format?: FormatName,
  options?: FormatOptions,
): string;

/** Anything that was thrown, as a structured error in a format. */
export function formatError(error: unknown, format?: FormatName, options?: FormatOptions): string;

/** Chooses the format: `json` wins over `output`, which wins over the variable that `env` names. */
export function resolveFormat(flags?: { json?: boolean; output?: string; env?: string }): Format;

/** Whether what is printed to a stream, by default stdout, should be coloured. */
export function colorEnabled(
  stream?: 'stdout' | 'stderr',
  options?: { noColor?: boolean },
): boolean;
