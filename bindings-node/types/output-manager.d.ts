import type { Grouped } from './capture';

export { executeCommand } from './capture';

export interface Settings {
  quiet?: boolean;
  verbose?: boolean;
  debug?: boolean;
  noColor?: boolean;
  /** Print each event as a line of JSON. */
  json?: boolean;
  /** Print nothing. */
  suppressConsole?: boolean;
  /** The inverse of `suppressConsole`, which wins over it. */
  captureOutput?: boolean;
  /** As `setCommandContext`. */
  commandName?: string;
  /** Values that are masked before anything is printed or kept. */
  secrets?: string[];
}

export const VERBOSITY: { QUIET: 0; NORMAL: 1; VERBOSE: 2; DEBUG: 3 };

/** Changes settings. Unknown ones are ignored, and a false verbosity flag changes nothing. */
export function configure(settings?: Settings): void;
/** Forgets all output, commands and settings. */
export function reset(): void;

export function success(message: unknown): void;
export function info(message: unknown): void;
export function warn(message: unknown): void;
export function error(message: unknown, type?: string): void;
export function debug(message: unknown): void;
export function section(title: string, content: string | readonly unknown[]): void;
export function list(items: readonly unknown[], options?: { numbered?: boolean }): void;
export function table(rows: readonly (readonly unknown[])[], options?: { header?: boolean }): void;
export function raw(content: unknown): void;
export function blank(): void;
export function empty(): void;
export function header(text: unknown): void;
export function subheader(text: unknown): void;
export function keyValue(key: string, value: unknown): void;
export function detail(text: unknown): void;

/** Makes `name` the only command in progress. */
export function setCommandContext(name: string | null): void;
/** Enters a child of the current command. */
export function pushCommandContext(name: string): void;
/** Leaves a child and returns its name. The outermost command is never left. */
export function popCommandContext(): string | null;
export function getCurrentCommand(): string | null;
/** A copy of all that was said. */
export function getCapturedOutput(): Grouped;
/** A copy of what one command said. */
export function getCommandOutput(name: string): Grouped | null;
/** Forgets a command's output. `getCapturedOutput` still has it. */
export function resetCommandOutput(name: string): void;

export function toSimpleFormat(output: Partial<Grouped>): Record<string, any>[];
export function toMarkdown(output: Partial<Grouped>): string;
/** `toSimpleFormat` for "simple", `toMarkdown` for "markdown", and otherwise `output` itself. */
export function transformOutput(output: Partial<Grouped>, format?: string): any;

export function formatSuccessMsg(message: unknown): string;
export function formatErrorMsg(message: unknown): string;
export function formatWarningMsg(message: unknown): string;
export function formatInfoMsg(message: unknown): string;
export function formatDebugMsg(message: unknown): string;
export function formatSectionMsg(title: string, content: string | readonly unknown[]): string;
/** `text` trimmed, with one final newline. */
export function standardize(text: string): string;
