import type { ErrorFields } from './errors';
import type { FitOptions, Reply } from './fit';

/** What a capture shows. None of it changes what is kept. */
export interface DisplayOptions {
  /** How much is shown. */
  verbosity?: Verbosity;
  /** Sets the verbosity to quiet. */
  quiet?: boolean;
  /** Sets the verbosity to verbose. It wins over `quiet`. */
  verbose?: boolean;
  /** Sets the verbosity to debug. It wins over the other two. */
  debug?: boolean;
  /** Show nothing. */
  suppressConsole?: boolean;
  /** Show each event as a line of JSON. */
  json?: boolean;
  /** Never use colour. */
  noColor?: boolean;
}

export interface CaptureOptions extends DisplayOptions {
  /** Values that are masked before anything is shown or stored. */
  secrets?: string[];
  /** The most that the log may take on disk. Past it, the log keeps its start and its end. */
  maxFileBytes?: number;
}

export type Verbosity = 'quiet' | 'normal' | 'verbose' | 'debug';
export type View = 'text' | 'grouped' | 'simple' | 'markdown' | 'json' | 'jsonl' | 'yaml';

/** One ordered log of what a program says: shown, kept, and readable in any view. */
export class Capture {
  constructor(options?: CaptureOptions);
  /** Changes what is shown. An option that is left out stays as it was. */
  configure(options?: DisplayOptions): void;
  readonly verbosity: Verbosity;

  success(message: unknown): void;
  info(message: unknown): void;
  warn(message: unknown): void;
  /** Shown even when quiet. An `Error` gives its own type. */
  error(message: unknown, type?: string): void;
  /** Shown only at debug verbosity. */
  debug(message: unknown): void;
  /** Text without a prefix or a colour. */
  raw(content: unknown): void;
  /** A value for programs. */
  data(value: unknown): void;
  data(name: string, value: unknown): void;
  list(items: Iterable<unknown>, options?: { numbered?: boolean }): void;
  /** Rows are arrays of cells, or objects whose keys make the header. */
  table(rows: Iterable<object>, options?: { header?: boolean }): void;
  table(headers: readonly unknown[], rows: Iterable<readonly unknown[]>): void;
  header(text: unknown): void;
  subheader(text: unknown): void;
  keyValue(key: string, value: unknown): void;
  detail(text: unknown): void;
  blank(): void;

  /** The section `title`, which is made if it is new. `content` is said under the title. */
  section(title: string, options?: { description: string }): Section;
  section(
    title: string,
    content: string | Iterable<unknown>,
    options?: { description?: string },
  ): Section;
  /** The sections, oldest first. */
  sections(): { title: string; description: string }[];
  /** Reads a section that must exist. */
  readSection(title: string, options?: SectionOptions): SectionPage;

  /** Calls `fn`. What it says, also after an `await` or in a callback, belongs to the command. */
  command<T>(name: string, fn: (command: Command) => T): T;
  /** A view of the whole log, or of the newest command of a name. */
  render(format?: View, command?: string | { command?: string }): string;
  /** The text view as a reply. Its digest trusts what was said as an error or a warning. */
  fit(options?: FitOptions & { command?: string }): Reply<string>;
  /** Frees the newest command of a name, or without one, all events. */
  release(command?: string): void;
}

/** One run of a command. */
export interface Command {
  readonly name: string;
  /** A view of this command and the commands inside it. */
  render(format?: View): string;
  /** The text view as a reply. */
  fit(options?: FitOptions): Reply<string>;
  /** Frees this command, the commands inside it, and all that they said. */
  release(): void;
}

export interface LineOptions {
  /** Who says it. By default, the section's title. */
  source?: string;
  /** The message replaces the earlier one with this key, and moves to the end. */
  key?: string;
  /** When it was said: a date, or milliseconds since the epoch. */
  time?: Date | number;
}

export interface SectionOptions {
  /** Give only what is newer than the read that returned this cursor. */
  cursor?: number;
  /** Give the lines as a terminal shows them. */
  color?: boolean;
}

export interface SectionPage {
  text: string;
  cursor: number;
}

/** A titled log that a reader can follow. */
export interface Section {
  readonly title: string;
  /** The same as `info`. */
  log(message: unknown, options?: LineOptions): void;
  success(message: unknown, options?: LineOptions): void;
  info(message: unknown, options?: LineOptions): void;
  warn(message: unknown, options?: LineOptions): void;
  error(message: unknown, options?: LineOptions): void;
  debug(message: unknown, options?: LineOptions): void;
  read(options?: SectionOptions): SectionPage;
}

/** Events sorted by kind. Only a command's output has `children`. */
export interface Grouped {
  success: any[];
  info: any[];
  warning: any[];
  error: { message: any; type: string }[];
  debug: any[];
  data: Record<string, any[]>;
  raw: any[];
  children?: { name: string; output: Grouped | null }[];
}

export interface ExecuteOptions extends CaptureOptions {
  /** Show nothing. On by default. */
  suppressConsole?: boolean;
  /** The form of `data`. `json` and `default` are other names for `grouped`, the default. */
  outputFormat?: 'grouped' | 'json' | 'default' | 'simple' | 'markdown';
}

export type ExecuteResult<Data> =
  | { success: true; data: Data }
  | { success: false; error: ErrorFields & { type: string }; data: Data };

/**
 * Calls `fn` and returns its output as data, with what it threw. The drop-in, and every capture
 * made before the call, speak into the capture that `fn` is passed.
 */
export function executeCommand<const Options extends ExecuteOptions = {}>(
  name: string,
  fn: (capture: Capture) => unknown,
  options?: Options,
): Promise<
  ExecuteResult<
    Options extends { outputFormat: 'markdown' }
      ? string
      : Options extends { outputFormat: 'simple' }
        ? Record<string, any>[]
        : Grouped
  >
>;
