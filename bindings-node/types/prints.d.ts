// @ts-ignore Without Node's own types, this is `any`.
import type { Writable } from 'node:stream';
import type { FitOptions, Reply } from './fit';

/** The options of `capture`. Those of `fit` become the defaults of the result's `fit`. */
export interface PrintsOptions extends FitOptions {
  /** Also takes in what native code and child processes write to descriptors 1 and 2. */
  fd?: boolean;
  /** When false, stderr and warnings go where they would have gone. */
  stderr?: boolean;
  /** Shows the output as well. */
  echo?: boolean;
}

interface Printed {
  readonly stdout: string;
  readonly stderr: string;
  readonly warnings: { type: string; message: string }[];
  /** Nothing was printed, and there was no warning. */
  readonly isEmpty: boolean;
  /** The bare text form. */
  fit(options: FitOptions & { outputMode: 'legacy' }): string;
  /** The text form as a bounded reply. */
  fit(options?: FitOptions): Reply<string>;
  /** The text form: each part under its marker, then the value or the error. */
  toString(): string;
}

/** What some code printed, and how it ended. */
export type Captured<T> = Printed &
  (
    | { success: true; value: T; error: undefined }
    | { success: false; value: undefined; error: unknown }
  );

/** Runs `fn`, and takes what it and the tasks that it starts print. A throw is put in `error`. */
export function capture<T>(fn: () => T, options?: PrintsOptions): Promise<Captured<Awaited<T>>>;

/**
 * Gives the only stream that still reaches stdout. From now on every other write goes to the
 * current capture or to stderr.
 */
export function protectStdout(): Writable;
